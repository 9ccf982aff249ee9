//! Times as clients print them.

const DAY: i64 = 86_400_000;

/// Milliseconds since 1970 in UTC or, in a log that has no dates, since its first midnight.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Time(i64);

impl Time {
    /// Reads `2027-01-02T16:40:56.25+01:00`, with a space for the `T` or without a zone, and `4:40:56 PM`.
    pub fn parse(text: &str) -> Option<Self> {
        match text.split_once(['T', ' ']) {
            Some((date, clock)) if is_date(date) => Self::on(date, clock),
            _ => clock(text).map(Self),
        }
    }

    pub fn on(date: &str, time_of_day: &str) -> Option<Self> {
        Some(Self(days(date)? * DAY + clock(time_of_day)?))
    }

    pub fn has_date(self) -> bool {
        self.0 > 365 * DAY
    }

    /// This time of day, on the day that brings it nearest to another time.
    pub fn near(self, other: Self) -> Self {
        Self(self.0 + (other.0 - self.0 + DAY / 2).div_euclid(DAY) * DAY)
    }

    pub fn since(self, earlier: Self) -> u64 {
        u64::try_from(self.0 - earlier.0).unwrap_or(0)
    }

    pub fn text(self) -> String {
        let seconds = self.0.rem_euclid(DAY) / 1000;
        let mut clock = format!("{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
        if self.0 % 1000 != 0 {
            clock += &format!(".{:03}", self.0.rem_euclid(1000));
        }
        if !self.has_date() {
            return clock;
        }
        let days = self.0 / DAY;
        let mut year = 1970 + days / 366;
        while days_before(year + 1, 1) <= days {
            year += 1;
        }
        let month = (1..=12).rfind(|month| days_before(year, *month) <= days).unwrap_or(1);
        format!("{year}-{month:02}-{:02}T{clock}Z", days - days_before(year, month) + 1)
    }
}

pub fn is_date(word: &str) -> bool {
    days(word).is_some()
}

fn number(digits: &str, most: i64) -> Option<i64> {
    digits.parse().ok().filter(|number| (0..=most).contains(number))
}

fn days(date: &str) -> Option<i64> {
    let (year, rest) = date.split_once('-')?;
    let (month, day) = rest.split_once('-')?;
    let year = number(year, 9998)?;
    let month = number(month, 12)?;
    if year < 1972 || month == 0 {
        return None;
    }
    Some(days_before(year, month) + number(day, 31)? - 1)
}

/// From 1970 to the first of a month.
fn days_before(year: i64, month: i64) -> i64 {
    // A year that begins in March has its leap day last.
    let year = if month <= 2 { year - 1 } else { year };
    let since_march = (153 * ((month + 9) % 12) + 2) / 5;
    year * 365 + year / 4 - year / 100 + year / 400 + since_march - 719_468
}

fn clock(text: &str) -> Option<i64> {
    let length = text.bytes().take_while(|letter| letter.is_ascii_digit() || b":.".contains(letter)).count();
    let (digits, suffix) = text.split_at(length);
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let mut parts = whole.split(':');
    let mut hours = number(parts.next()?, 24)?;
    let minutes = number(parts.next()?, 59)?;
    let seconds = number(parts.next()?, 60)?;
    let mut milliseconds = 0;
    for (digit, weight) in fraction.chars().zip([100, 10, 1]) {
        milliseconds += i64::from(digit.to_digit(10)?) * weight;
    }
    let mut zone_minutes = 0;
    match suffix.trim() {
        "" | "Z" | "UTC" => {}
        "AM" | "am" | "a.m." => hours %= 12,
        "PM" | "pm" | "p.m." => hours = hours % 12 + 12,
        zone => zone_minutes = minutes_ahead(zone)?,
    }
    Some(((hours * 60 + minutes - zone_minutes) * 60 + seconds) * 1000 + milliseconds)
}

fn minutes_ahead(zone: &str) -> Option<i64> {
    let digits = number(&zone.strip_prefix(['+', '-'])?.replace(':', ""), 2400)?;
    let minutes = digits / 100 * 60 + digits % 100;
    Some(if zone.starts_with('-') { -minutes } else { minutes })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn again(text: &str) -> Option<String> {
        Time::parse(text).map(Time::text)
    }

    #[test]
    fn times_are_given_in_utc() {
        assert_eq!(again("2024-02-29 23:59:59").unwrap(), "2024-02-29T23:59:59Z");
        assert_eq!(again("2024-03-01T00:30:00.406000+01:00").unwrap(), "2024-02-29T23:30:00.406Z");
        assert_eq!(again("2023-12-31T19:00:00-05:00").unwrap(), "2024-01-01T00:00:00Z");
        assert_eq!(again("12:05:09\u{202f}AM").unwrap(), "00:05:09");
        assert_eq!(again("6:05:09 pm").unwrap(), "18:05:09");
        assert_eq!(again("2024-13-01T00:00:00Z"), None);
        assert_eq!(again("3/5"), None);
    }

    #[test]
    fn a_clock_runs_past_midnight() {
        let before = Time::parse("11:59:50 PM").unwrap();
        assert_eq!(Time::parse("12:00:05 AM").unwrap().near(before).since(before), 15_000);
    }
}
