//! Reading dice notation. The grammar and `roll(TEXT)` share this reader.

use std::ops::Range;

use itertools::Itertools;

use super::{Dice, DiceForm, Explosion, Relation, Selection};
use crate::arithmetic::{Datum, List, Phrase, Real, Verbatim};
use crate::base::error::{Error, Result, error};
use crate::base::number::parse;
use crate::base::text;

/// A term as it is written.
pub struct Notation<E> {
    pub form: DiceForm,
    pub operands: Vec<Written<E>>,
    /// Its length in bytes.
    pub length: usize,
}

/// An operand of a term.
pub enum Written<E> {
    Number(Real),
    /// The `F` of `4dF`.
    Fate,
    /// What stands in `${ }` or `[ ]`.
    Embedded(E),
}

/// Notation that is wrong, or that other tools disagree about.
pub struct Misspelling {
    pub error: Error,
    pub bytes: Range<usize>,
    /// What could stand in the place of those bytes.
    pub choices: Vec<String>,
}

/// Why reading has stopped.
pub enum NotDice {
    /// The text is an ordinary name, or is no word at all.
    Other,
    Misspelt(Box<Misspelling>),
}

type Reading<T> = Result<T, NotDice>;

pub fn fate_faces() -> [Real; 3] {
    [-1, 0, 1].map(Real::whole)
}

/// Reads the term with which a text starts. At a `${` or a `[`, `embedded` is given its offset, and
/// returns what stands there and its length.
pub fn read<E>(
    text: &str,
    embedded: impl FnMut(usize) -> Option<(E, usize)>,
) -> Reading<Notation<E>> {
    let reader = Reader {
        text,
        offset: 0,
        sides: None,
        embedded,
    };
    reader.term()
}

/// Whether a name is dice notation, even if misspelt.
pub fn is_dice(name: &str) -> bool {
    !matches!(read::<()>(name, |_| None), Err(NotDice::Other))
}

impl Dice {
    /// The term that a whole text is.
    pub fn parse(text: &str) -> Result<Dice> {
        let text = text.trim();
        let notation = match read(text, |offset| number_list(&text[offset..])) {
            Ok(notation) if notation.length == text.len() => notation,
            Err(NotDice::Misspelt(misspelling)) => {
                return Err(misspelling.error.within(format_args!("in `{text}`")));
            }
            _ => {
                return Err(error!("`{}` is not dice notation", text::excerpt(text))
                    .help("`roll` takes a number of sides, or one term such as \"2d6\""));
            }
        };

        let list = |faces: Vec<Real>| List::new(faces.into_iter().map(Datum::Number).collect());
        let operand = |written| match written {
            Written::Number(number) => Ok(Datum::<Phrase>::Number(number)),
            Written::Fate => list(fate_faces().into()).map(Datum::List),
            Written::Embedded(faces) => list(faces).map(Datum::List),
        };
        let operands = notation.operands.into_iter().map(operand);
        Dice::new(
            notation.form,
            &operands.collect::<Result<Vec<_>>>()?,
            &Verbatim,
        )
    }
}

/// The `[1, 2, 2]` with which a text starts, and its length.
fn number_list(text: &str) -> Option<(Vec<Real>, usize)> {
    let (inside, _) = text.strip_prefix('[')?.split_once(']')?;
    let number =
        |written: &str| Real::exact(parse::number(written.trim()).ok()?.value().ok()?).ok();
    let numbers = inside.split(',').map(number).collect::<Option<_>>()?;
    Some((numbers, inside.len() + "[]".len()))
}

struct Reader<'t, F> {
    text: &'t str,
    offset: usize,
    /// The number of sides, once it has been read, if it is written out.
    sides: Option<i64>,
    embedded: F,
}

/// The modifiers that have been read so far, each with its operand.
struct Modifiers<E> {
    reroll_once: Option<(Relation, Written<E>)>,
    reroll: Option<(Relation, Written<E>)>,
    explosion: Option<(Explosion, Option<Written<E>>)>,
    selection: Option<(Selection, Written<E>)>,
    counted: Option<(Relation, Written<E>)>,
}

/// The letters that other tools give different meanings, with the spellings that are clear.
const AMBIGUOUS: [(&str, &str, [&str; 2]); 5] = [
    (
        "r",
        "`ro` rerolls once, and `rr` until the die shows something else",
        ["ro", "rr"],
    ),
    (
        "k",
        "`kh` keeps the highest dice, and `kl` the lowest",
        ["kh", "kl"],
    ),
    (
        "d",
        "`dl` drops the lowest dice, and `dh` the highest",
        ["dl", "dh"],
    ),
    ("x", EXPLOSIONS, ["!", "!!"]),
    ("e", EXPLOSIONS, ["!", "!!"]),
];
const EXPLOSIONS: &str = "`!` adds another die, and `!!` adds to the same die";

const SELECTIONS: [Selection; 4] = [
    Selection::KeepHighest,
    Selection::KeepLowest,
    Selection::DropHighest,
    Selection::DropLowest,
];

impl<E, F: FnMut(usize) -> Option<(E, usize)>> Reader<'_, F> {
    fn term(mut self) -> Reading<Notation<E>> {
        let count = self.number()?;
        let die = self.offset;
        if !self.skip("d") {
            return Err(NotDice::Other);
        }
        let faces = if self.skip("%") {
            Written::Number(Real::whole(100))
        } else if self.skip("f") {
            Written::Fate
        } else {
            self.number_or_list()?.ok_or(NotDice::Other)?
        };
        let faces_end = self.offset;
        self.sides = self.text[die + 1..faces_end].parse().ok();

        let mut modifiers = Modifiers {
            reroll_once: None,
            reroll: None,
            explosion: None,
            selection: None,
            counted: None,
        };
        while self.modifier(&mut modifiers)? {}
        if self
            .rest()
            .starts_with(|c: char| c.is_alphanumeric() || c == '_')
        {
            return Err(self.unknown_modifier());
        }
        if self.sides == Some(66) {
            return Err(self.d66(die..faces_end));
        }

        let count = count.unwrap_or(Written::Number(Real::ONE));
        Ok(modifiers.notation([count, faces], self.offset))
    }

    /// Reads the next modifier, if there is one.
    fn modifier(&mut self, found: &mut Modifiers<E>) -> Reading<bool> {
        let start = self.offset;
        let is_repeated = if self.skip("ro") {
            found.reroll_once.replace(self.matching(start)?).is_some()
        } else if self.skip("rr") {
            found.reroll.replace(self.matching(start)?).is_some()
        } else if self.skip("cs") {
            found.counted.replace(self.matching(start)?).is_some()
        } else if let Some(selection) = SELECTIONS.into_iter().find(|it| self.skip(it.written())) {
            let count = self.number()?.unwrap_or(Written::Number(Real::ONE));
            found.selection.replace((selection, count)).is_some()
        } else if !self.is_at_unequal() && self.skip("!") {
            found.explosion.replace(self.explosion()?).is_some()
        } else {
            return Ok(false);
        };

        if is_repeated {
            let error = error!("a roll takes only one modifier of this kind");
            return Err(misspelt(error, start..self.offset, []));
        }
        Ok(true)
    }

    /// Whether the `!` that comes next belongs to `!=`.
    fn is_at_unequal(&self) -> bool {
        self.rest().starts_with("!=") && !self.rest().starts_with("!==")
    }

    /// What follows the first `!`.
    fn explosion(&mut self) -> Reading<(Explosion, Option<Written<E>>)> {
        let explosion = match !self.is_at_unequal() && self.skip("!") {
            true => Explosion::Compound,
            false => Explosion::Separate,
        };
        let here = self.offset;
        if self.rest().starts_with(['<', '>', '=', '!']) {
            return Err(self.comparison_after_explosion());
        }
        if let Some(face) = self.digits() {
            let error = error!("the faces that explode stand in brackets");
            return Err(misspelt(error, here..self.offset, [format!("[{face}]")]));
        }
        Ok((explosion, self.number_or_list()?))
    }

    /// In Roll20, `d10!>9` explodes on 9 and 10.
    fn comparison_after_explosion(&mut self) -> NotDice {
        const MOST_LISTED: i64 = 20;
        let start = self.offset;
        let is_from = self.skip(">=") || self.skip(">");
        let least = self.digits().filter(|_| is_from);

        let of_total = format!(" {}", &self.text[start..self.offset]);
        let faces = least
            .zip(self.sides)
            .filter(|&(least, sides)| least > 1 && (0..MOST_LISTED).contains(&(sides - least)));
        let of_faces = faces.map(|(least, sides)| format!("[{}]", (least..=sides).format(", ")));
        let error = error!(
            "a comparison directly after `!` could be about the total, or about which faces explode"
        );
        misspelt(
            error,
            start..self.offset,
            [of_total].into_iter().chain(of_faces),
        )
    }

    /// The match of the modifier that began at `start`.
    fn matching(&mut self, start: usize) -> Reading<(Relation, Written<E>)> {
        let relation = if self.skip("<=") {
            Relation::AtMost
        } else if self.skip(">=") {
            Relation::AtLeast
        } else if self.rest().starts_with(['<', '>']) {
            return Err(self.strict_match());
        } else if self.rest().starts_with(char::is_alphabetic) {
            return Err(NotDice::Other);
        } else {
            Relation::Among
        };
        match self.signed_digits() {
            Some(number) => Ok((relation, Written::Number(Real::whole(number)))),
            None => match self.number_or_list()? {
                Some(operand) => Ok((relation, operand)),
                None => {
                    let modifier = &self.text[start..start + 2];
                    let error = error!("`{modifier}` needs the faces that it applies to").help(
                        format!("for example: {modifier}1, {modifier}[1, 2] or {modifier}<=2"),
                    );
                    Err(misspelt(error, start..self.offset, []))
                }
            },
        }
    }

    /// In Roll20, `>8` includes the 8.
    fn strict_match(&mut self) -> NotDice {
        let start = self.offset;
        let (sign, step) = match self.rest().starts_with('<') {
            true => ("<=", -1),
            false => (">=", 1),
        };
        self.offset += 1;
        let choices = match self.signed_digits() {
            Some(bound) => vec![
                format!("{sign}{bound}"),
                format!("{sign}{}", bound.saturating_add(step)),
            ],
            None => vec![sign.to_owned()],
        };
        let error = error!("tools disagree on whether this includes the number itself")
            .help(format!("write `{sign}`, which does"));
        misspelt(error, start..self.offset, choices)
    }

    /// The word goes on with something that is no modifier, and so it may be only a name.
    fn unknown_modifier(&self) -> NotDice {
        let letters = self
            .rest()
            .split(|c: char| !c.is_alphabetic() && c != '_')
            .next();
        let letters = letters.unwrap_or_default();
        let bytes = self.offset..self.offset + letters.len();

        if let Some((_, help, choices)) = AMBIGUOUS
            .iter()
            .find(|it| letters.eq_ignore_ascii_case(it.0))
        {
            let error = error!("tools disagree on what `{letters}` means here").help(*help);
            return misspelt(error, bytes, choices.map(str::to_owned));
        }
        if self.text[..self.offset].chars().all(char::is_alphanumeric) {
            return NotDice::Other;
        }
        let error = error!("this is not a modifier of dice").help("`help dice` lists them");
        misspelt(error, bytes, [])
    }

    fn d66(&self, die: Range<usize>) -> NotDice {
        let error = error!("`d66` could be two dice read as digits, or one die with 66 sides");
        let digits = (die == (0..self.offset)).then(|| "(10 * d6 + d6)".to_owned());
        misspelt(error, die, digits.into_iter().chain(["d${66}".to_owned()]))
    }

    fn rest(&self) -> &str {
        &self.text[self.offset..]
    }

    /// Passes over these characters, in any case, if they come next.
    fn skip(&mut self, expected: &str) -> bool {
        let next = self.rest().get(..expected.len());
        let is_next = next.is_some_and(|next| next.eq_ignore_ascii_case(expected));
        self.offset += if is_next { expected.len() } else { 0 };
        is_next
    }

    fn digits(&mut self) -> Option<i64> {
        let length = self.rest().bytes().take_while(u8::is_ascii_digit).count();
        // Any number too long for a word is past every limit on dice.
        let number = self.rest()[..length].parse().unwrap_or(i64::MAX);
        self.offset += length;
        (length > 0).then_some(number)
    }

    fn signed_digits(&mut self) -> Option<i64> {
        let unsigned = self.rest().strip_prefix('-').unwrap_or_default();
        if unsigned.starts_with(|c: char| c.is_ascii_digit()) {
            self.offset += 1;
            return self.digits().map(|number| -number);
        }
        self.digits()
    }

    /// Digits, or `${ }`.
    fn number(&mut self) -> Reading<Option<Written<E>>> {
        match self.rest().starts_with("${") {
            true => self.embedded().map(Some),
            false => Ok(self.digits().map(Real::whole).map(Written::Number)),
        }
    }

    fn number_or_list(&mut self) -> Reading<Option<Written<E>>> {
        match self.rest().starts_with('[') {
            true => self.embedded().map(Some),
            false => self.number(),
        }
    }

    fn embedded(&mut self) -> Reading<Written<E>> {
        let (found, length) = (self.embedded)(self.offset).ok_or(NotDice::Other)?;
        self.offset += length;
        Ok(Written::Embedded(found))
    }
}

impl<E> Modifiers<E> {
    fn notation(self, dice: [Written<E>; 2], length: usize) -> Notation<E> {
        let (reroll_once, first) = self.reroll_once.unzip();
        let (reroll, second) = self.reroll.unzip();
        let (explosion, third) = self.explosion.unzip();
        let (selection, fourth) = self.selection.unzip();
        let (counted, fifth) = self.counted.unzip();
        let third = third.flatten();

        let form = DiceForm {
            reroll_once,
            reroll,
            explosion,
            lists_exploding_faces: third.is_some(),
            selection,
            counted,
        };
        let of_modifiers = [first, second, third, fourth, fifth].into_iter().flatten();
        Notation {
            form,
            operands: dice.into_iter().chain(of_modifiers).collect(),
            length,
        }
    }
}

fn misspelt(
    error: Error,
    bytes: Range<usize>,
    choices: impl IntoIterator<Item = String>,
) -> NotDice {
    NotDice::Misspelt(Box::new(Misspelling {
        error,
        bytes,
        choices: choices.into_iter().collect(),
    }))
}
