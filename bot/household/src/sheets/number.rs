//! Numbers as people spell them: `1,234.50`, `-1.234,50 €`, `(12)`, `4.25E+01`.

use rust_decimal::Decimal;

const MINUSES: [char; 3] = ['-', '−', '–'];
const GROUP_MARKS: [char; 7] = ['.', ',', '\'', '’', ' ', '\u{A0}', '\u{202F}'];
const CURRENCIES: &str = "$ € £ ¥ ₹ ₩ ₪ ₺ ₽ ₴ US$ A$ C$ R$ kr kr. zł Kč Ft Fr. \
                          AUD BRL CAD CHF CNY CZK DKK EUR GBP HUF INR JPY MXN NOK NZD PLN SEK USD ZAR";

/// Whether `text` is a number as a program writes one. `007` and `+44` are not.
pub fn is_plain(text: &str) -> bool {
    let unsigned = text.strip_prefix('-').unwrap_or(text);
    let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, "0"));
    is_digits(whole) && is_digits(fraction) && (whole == "0" || !whole.starts_with('0'))
}

/// The value of a cell that can mean only one, and its currency if it names one.
pub fn value(cell: &str) -> Option<(Decimal, &str)> {
    if is_plain(cell) {
        return Some((Decimal::from_str_exact(cell).ok()?, ""));
    }
    let spelled = Spelled::of(cell).filter(|spelled| spelled.is_money_or_bare() && !spelled.may_be_a_phone_number())?;
    Some((Decimal::from_str_exact(&sole(spelled.readings())?).ok()?, spelled.unit))
}

/// The one meaning of a cell that was read in both of two ways, if it has just one.
pub fn sole(readings: [Option<String>; 2]) -> Option<String> {
    match readings {
        [Some(first), Some(second)] => (first == second).then_some(first),
        [first, second] => first.or(second),
    }
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

pub struct Spelled<'a> {
    negative: bool,
    plus: bool,
    digits: &'a str,
    pub unit: &'a str,
}

impl<'a> Spelled<'a> {
    pub fn of(text: &'a str) -> Option<Self> {
        let first = text.find(|letter: char| letter.is_ascii_digit())?;
        let first = if matches!(text.get(..first)?, "." | "-." | "$." | "-$.") { first - 1 } else { first };
        let (front, back) = text.split_at(text.rfind(|letter: char| letter.is_ascii_digit())? + 1);
        let (front, digits) = front.split_at(first);
        let count = |marks: &[char]| front.matches(marks).count() + back.matches(marks).count();
        let is_mark = |mark: char| mark.is_whitespace() || MINUSES.contains(&mark) || "+()".contains(mark);
        let unit = match (front.trim_matches(is_mark), back.trim_matches(is_mark)) {
            (unit, "") | ("", unit) => unit,
            _ => return None,
        };
        let brackets = count(&['(', ')']);
        let signs = count(&MINUSES) + usize::from(front.contains('(') && back.contains(')'));
        // "18+" is an age, not a sum.
        (signs <= 1 && (brackets == 0 || (brackets, signs) == (2, 1)) && !back.contains('+')).then_some(Self {
            negative: signs == 1,
            plus: front.contains('+'),
            digits,
            unit,
        })
    }

    pub fn is_money_or_bare(&self) -> bool {
        self.unit.is_empty() || CURRENCIES.split(' ').any(|currency| currency == self.unit)
    }

    /// As `+4930123` and `612 345 678` may. They are numbers only among other sums.
    pub fn may_be_a_phone_number(&self) -> bool {
        self.unit.is_empty() && !self.digits.contains(['.', ',']) && (self.plus || self.digits.contains(' '))
    }

    /// In plain form, if the decimal mark is a point, and if it is a comma.
    pub fn readings(&self) -> [Option<String>; 2] {
        ['.', ','].map(|mark| Some([if self.negative { "-" } else { "" }, &self.with_mark(mark)?].concat()))
    }

    fn with_mark(&self, mark: char) -> Option<String> {
        // Without the sign, "12E3" is more likely a seat.
        if ["E+", "E-", "e+", "e-"].iter().any(|exponent| self.digits.contains(exponent)) {
            let digits = self.digits.contains(mark).then(|| self.digits.replace(mark, "."));
            let digits = digits.or_else(|| (!self.digits.contains(['.', ','])).then(|| self.digits.into()))?;
            return Some(Decimal::from_scientific(&digits).ok()?.normalize().to_string());
        }
        let (whole, fraction) = match self.digits.split_once(mark) {
            Some((whole, fraction)) => (if whole.is_empty() { "0" } else { whole }, Some(fraction)),
            None => (self.digits, None),
        };
        let mut plain = match whole.chars().find(|letter| GROUP_MARKS.contains(letter)) {
            None => whole.to_owned(),
            Some(between) => {
                let sizes: Vec<_> = whole.split(between).map(str::len).collect();
                let [1..=3, middle @ .., 3] = &sizes[..] else { return None };
                // India groups by twos, and four groups with points are an IP address.
                let is_even = middle.iter().all(|size| *size == 3 || (*size, between) == (2, ','));
                let is_address = between == '.' && sizes.len() == 4 && fraction.is_none();
                (is_even && !is_address).then(|| whole.replace(between, ""))?
            }
        };
        plain.extend(fraction.into_iter().flat_map(|fraction| [".", fraction]));
        (is_plain(&plain) && !plain.starts_with('-') && fraction.is_none_or(is_digits)).then_some(plain)
    }
}
