//! Arithmetic.

use super::super::object::Object;
use super::super::{Step, failed, unsupported};
use super::{Builtin, function, ok};
use crate::value::{Data, python};

pub const ALL: &[Builtin] = &[
    function("+(op:number)", |a| Ok(a[0].clone())),
    function("-(op:number)", |a| arithmetic(&a[0], &(-1).into(), i64::checked_mul, |a, b| a * b)),
    function("-(left:number right:number)", |a| arithmetic(&a[0], &a[1], i64::checked_sub, |a, b| a - b)),
    function("*(left:number right:number)", |a| arithmetic(&a[0], &a[1], i64::checked_mul, |a, b| a * b)),
    function("/(left:number right:number)", |a| arithmetic(&a[0], divisor(&a[1])?, floor_divide, |a, b| a / b)),
    function("mod(left:number right:number)", |a| arithmetic(&a[0], divisor(&a[1])?, modulo, float_modulo)),
    function("abs(op:number)", |a| arithmetic(&a[0], &a[0], |a, _| a.checked_abs(), |a, _| a.abs())),
    function("sign(num:number)", |a| ok(i64::from(float(&a[0]) > 0.0) - i64::from(float(&a[0]) < 0.0))),
    function("pow(a:number b:number c?)", power),
    function("round(number:number ndigits:int?)", round),
    function("int(value)", to_int),
    function("float(value)", to_float),
    function("hex(num:number)", |a| match a[0].as_int() {
        Some(number) => ok(format!("{}{:#x}", if number < 0 { "-" } else { "" }, number.unsigned_abs())),
        None => failed("`hex` needs an integer"),
    }),
    function("bitwiseAnd(left:int right:int)", |a| bitwise(a, |a, b| a & b)),
    function("bitwiseOr(left:int right:int)", |a| bitwise(a, |a, b| a | b)),
    function("bitwiseXor(left:int right:int)", |a| bitwise(a, |a, b| a ^ b)),
    function("bitwiseNot(arg:int)", |a| ok(!a[0].int())),
    function("shiftBitsRight(value:int bitsNumber:int)", |a| ok(a[0].int() >> bits(&a[1])?.min(63))),
    function("shiftBitsLeft(value:int bitsNumber:int)", |a| {
        fitted(2_i64.checked_pow(bits(&a[1])?).and_then(|factor| a[0].int().checked_mul(factor)))
    }),
];

fn float(number: &Object) -> f64 {
    number.as_number().unwrap_or_default()
}

fn fitted(number: Option<i64>) -> Step<Object> {
    number.map_or_else(|| unsupported("integers past 64 bits"), ok)
}

pub fn arithmetic(
    left: &Object,
    right: &Object,
    on_integers: fn(i64, i64) -> Option<i64>,
    on_floats: fn(f64, f64) -> f64,
) -> Step<Object> {
    match left.as_int().zip(right.as_int()) {
        Some((left, right)) => fitted(on_integers(left, right)),
        None => ok(on_floats(float(left), float(right))),
    }
}

fn divisor(number: &Object) -> Step<&Object> {
    if float(number) == 0.0 { failed("division by zero") } else { Ok(number) }
}

/// Python rounds down, so a remainder has the divisor's sign.
fn floor_divide(left: i64, right: i64) -> Option<i64> {
    left.checked_sub(modulo(left, right)?)?.checked_div(right)
}

fn modulo(left: i64, right: i64) -> Option<i64> {
    left.checked_rem(right).map(|rest| if rest != 0 && (rest < 0) != (right < 0) { rest + right } else { rest })
}

fn float_modulo(left: f64, right: f64) -> f64 {
    let rest = left % right;
    if rest != 0.0 && (rest < 0.0) != (right < 0.0) { rest + right } else { rest.copysign(right) }
}

fn power(a: &[Object]) -> Step<Object> {
    let real = float(&a[0]).powf(float(&a[1]));
    match (a[0].as_int(), a[1].as_int()) {
        _ if a[2].given().is_some_and(|modulus| !modulus.is_null()) => unsupported("`pow` with a modulus"),
        (Some(base), Some(exponent @ 0..)) => {
            fitted(u32::try_from(exponent).ok().and_then(|times| base.checked_pow(times)))
        }
        _ if real.is_nan() => unsupported("complex numbers"),
        _ if real.is_infinite() => failed("`pow` has no finite result"),
        _ => ok(real),
    }
}

fn round(a: &[Object]) -> Step<Object> {
    match usize::try_from(a[1].int().min(350)) {
        Err(_) => unsupported("rounding to tens or more"),
        Ok(_) if a[0].as_int().is_some() => Ok(a[0].clone()),
        // Printing rounds the exact value, half to even, as Python does.
        Ok(digits) => ok(format!("{:.digits$}", float(&a[0])).parse().unwrap_or(f64::NAN)),
    }
}

fn to_int(a: &[Object]) -> Step<Object> {
    let number = match a[0].known()?.data() {
        Some(Data::Null) => return ok(0),
        Some(Data::Float(number)) => return fitted((number.abs() < 9e18).then_some(*number as i64)),
        Some(Data::Str(text)) if !text.is_ascii() => return unsupported("numbers in other scripts"),
        Some(Data::Str(text)) => {
            python::parse_number(text).map(Object::from).filter(|number| !matches!(number.data(), Some(Data::Float(_))))
        }
        _ => a[0].as_int().map(Object::from),
    };
    number.map_or_else(
        || failed(&format!("`int` cannot read {} as an integer", a[0].kind_name())),
        |number| fitted(number.as_int()),
    )
}

fn to_float(a: &[Object]) -> Step<Object> {
    match a[0].known()?.plain().as_ref().and_then(python::to_number) {
        _ if a[0].is_null() => ok(0.0),
        Some(number) => number.as_number().map_or_else(|| fitted(None), ok),
        None => failed(&format!("`float` cannot read {} as a number", a[0].kind_name())),
    }
}

fn bitwise(a: &[Object], combine: fn(i64, i64) -> i64) -> Step<Object> {
    let result = combine(a[0].int(), a[1].int());
    if a.iter().all(|side| side.as_number().is_none()) { ok(result != 0) } else { ok(result) }
}

fn bits(count: &Object) -> Step<u32> {
    u32::try_from(count.int().min(64)).or_else(|_| failed("a shift needs a count of 0 or more"))
}
