//! The releases that changed HOT.

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Release {
    Icehouse,
    Juno,
    Kilo,
    Liberty,
    Mitaka,
    Newton,
    Ocata,
    Pike,
    Queens,
    Rocky,
    Wallaby,
}

/// Each release in order, with its date, and its name where Heat accepts one.
pub static RELEASES: &[(Release, &str, Option<&str>)] = &[
    (Release::Icehouse, "2013-05-23", None),
    (Release::Juno, "2014-10-16", None),
    (Release::Kilo, "2015-04-30", None),
    (Release::Liberty, "2015-10-15", None),
    (Release::Mitaka, "2016-04-08", None),
    (Release::Newton, "2016-10-14", Some("newton")),
    (Release::Ocata, "2017-02-24", Some("ocata")),
    (Release::Pike, "2017-09-01", Some("pike")),
    (Release::Queens, "2018-03-02", Some("queens")),
    (Release::Rocky, "2018-08-31", Some("rocky")),
    (Release::Wallaby, "2021-04-16", Some("wallaby")),
];

impl Release {
    /// By its date or its name.
    pub fn named(text: &str) -> Option<Self> {
        RELEASES.iter().find(|(_, date, name)| *date == text || *name == Some(text)).map(|(release, ..)| *release)
    }

    pub fn date(self) -> &'static str {
        RELEASES[self as usize].1
    }
}
