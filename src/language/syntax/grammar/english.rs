//! English that people try in a question, put into the language. It is only ever a suggestion.

/// What people count draws in.
pub const UNITS: [&str; 16] = [
    "balls", "cards", "coins", "dice", "draws", "flips", "kills", "picks", "pieces", "pulls",
    "rolls", "spins", "throws", "times", "tosses", "tries",
];

/// Phrases, and what they stand for. Of two that start alike, the longer is first.
const PHRASES: [(&str, &str); 36] = [
    ("at least", ">="),
    ("at most", "<="),
    ("no more than", "<="),
    ("no fewer than", ">="),
    ("no less than", ">="),
    ("more than", ">"),
    ("greater than", ">"),
    ("higher than", ">"),
    ("bigger than", ">"),
    ("over", ">"),
    ("above", ">"),
    ("fewer than", "<"),
    ("less than", "<"),
    ("lower than", "<"),
    ("smaller than", "<"),
    ("under", "<"),
    ("below", "<"),
    ("exactly", "="),
    ("equal to", "="),
    ("equals", "="),
    ("the same as", "="),
    ("is not", "!="),
    ("is", "="),
    ("are", "="),
    ("given that", "given"),
    ("followed by", "then"),
    ("and then", "then"),
    ("total of", "sum ="),
    ("sum of", "sum ="),
    ("total", "sum"),
    ("average", "mean"),
    ("the same", "same"),
    ("face card", "face"),
    ("picture card", "face"),
    ("red card", "red"),
    ("black card", "black"),
];

const COMPARATORS: [&str; 7] = ["=", "==", "!=", "<", "<=", ">", ">="];
const CONNECTIVES: [&str; 7] = ["and", "or", "given", "until", "within", "vs", "where"];
const ORDINALS: [&str; 3] = ["first", "second", "third"];
const PROPERTIES: [&str; 3] = ["even", "odd", "prime"];
/// Words that say nothing, if another word follows.
const FILLERS: [&str; 8] = [
    "a", "an", "the", "getting", "rolling", "drawing", "throwing", "picking",
];
/// Each number's digits, its name, and the name of several faces that show it.
const NUMBERS: [[&str; 3]; 10] = [
    ["1", "one", "ones"],
    ["2", "two", "twos"],
    ["3", "three", "threes"],
    ["4", "four", "fours"],
    ["5", "five", "fives"],
    ["6", "six", "sixes"],
    ["7", "seven", "sevens"],
    ["8", "eight", "eights"],
    ["9", "nine", "nines"],
    ["10", "ten", "tens"],
];
/// A longer text is no sentence.
const MOST_BYTES: usize = 400;

/// The length of the question with which a text starts, as far as its first option.
pub fn question_length(text: &str) -> usize {
    let line = text
        .split(['\n', ';', '{', '}', '#'])
        .next()
        .unwrap_or_default();
    let question = line.split(" --").next().unwrap_or_default();
    question.trim_end().len()
}

/// A question with its English replaced, if it has any.
pub fn translate(question: &str) -> Option<String> {
    if question.len() > MOST_BYTES {
        return None;
    }
    let typed = split(question);
    let words = simplified(&replace_phrases(&typed));

    let mut translator = Translator::default();
    let mut parts = Vec::new();
    let mut rest = &words[..];
    while !rest.is_empty() {
        rest = match rest {
            // In `both red and green`, the `and` joins no clauses.
            ["both", one, "and", other, rest @ ..] | ["1", one, "and", "1", other, rest @ ..]
                if rest.first().is_none_or(|next| CONNECTIVES.contains(next)) =>
            {
                translator.draws += 2;
                parts.push(format!("{one} and {other}"));
                rest
            }
            [connective, rest @ ..] if CONNECTIVES.contains(connective) => {
                parts.push((*connective).to_owned());
                rest
            }
            _ => {
                let end = rest.iter().position(|word| CONNECTIVES.contains(word));
                let (clause, rest) = rest.split_at(end.unwrap_or(rest.len()));
                parts.push(translator.clause(clause));
                rest
            }
        };
    }
    if translator.draws > 0 && !words.iter().any(|word| ["within", "until"].contains(word)) {
        parts.push(format!("within {}", translator.draws));
    }

    let translated = parts.join(" ");
    (translated != typed.join(" ")).then_some(translated)
}

/// The words of a text. A quotation is one word.
fn split(text: &str) -> Vec<&str> {
    let mut is_quoted = false;
    let ends_word = |c: char| {
        is_quoted ^= c == '"';
        c.is_whitespace() && !is_quoted
    };
    text.split(ends_word)
        .filter(|word| !word.is_empty())
        .collect()
}

fn replace_phrases<'a>(mut typed: &[&'a str]) -> Vec<&'a str> {
    let mut words = Vec::new();
    while let Some(&first) = typed.first() {
        let starts = |(phrase, _): &&(&str, &str)| typed.starts_with(&split(phrase));
        let number = NUMBERS.iter().find(|names| names.contains(&first));
        let (phrase, meaning) = match (PHRASES.iter().find(starts), number) {
            (Some(&known), _) => known,
            (None, Some([digits, ..])) => (first, *digits),
            (None, None) => (first, first),
        };
        words.extend(split(meaning));
        typed = &typed[split(phrase).len()..];
    }
    words
}

/// Drops the words that say nothing, and puts those about numbers in the language's order.
fn simplified<'a>(mut rest: &[&'a str]) -> Vec<&'a str> {
    let is_unit = |word: &str| UNITS.contains(&word);
    let is_one_unit = |word: &str| word == "die" || word == "toss" || is_unit(&format!("{word}s"));
    // In `a then b` or `a b`, the `a` is an item.
    let is_noun = |word: &str| {
        let is_keyword =
            CONNECTIVES.contains(&word) || ["then", "before", "in", "mod"].contains(&word);
        let is_word = word.starts_with(char::is_alphabetic) && word.chars().count() > 1;
        (is_word && !is_keyword) || word.starts_with(|c: char| c.is_ascii_digit())
    };

    let mut words = Vec::new();
    loop {
        let (kept, taken): (&[&str], usize) = match *rest {
            [] => return words,
            [filler, next, ..] if FILLERS.contains(&filler) && is_noun(next) => (&[], 1),
            ["=", next, ..] if COMPARATORS.contains(&next) => (&[], 1),
            ["in" | "from" | "with" | "within", count, unit, ..] if is_unit(unit) => {
                (&["within", count], 3)
            }
            [ordinal, unit, ..] if ORDINALS.contains(&ordinal) && is_one_unit(unit) => {
                (&[ordinal], 2)
            }
            ["=", count, "or", "more", ..] => (&[">=", count], 4),
            ["=", count, "or", "fewer" | "less", ..] => (&["<=", count], 4),
            [count, "or", "more", ..] => (&[">=", count], 3),
            [count, "or", "fewer" | "less", ..] => (&["<=", count], 3),
            [word, ..] => (&[word], 1),
        };
        words.extend(kept);
        rest = &rest[taken..];
    }
}

#[derive(Default)]
struct Translator {
    /// The number of draws that the words imply, as `both` implies 2. It is 0 if they imply none.
    draws: u64,
}

impl Translator {
    /// A clause with no `and` or `or` in it.
    fn clause(&mut self, words: &[&str]) -> String {
        let is_count = |word: &str| word.parse::<u64>().is_ok();
        let compares = |word: &str| COMPARATORS.contains(&word);
        match *words {
            ["both" | "all", "=", ref rest @ ..] => self.clause(&[&words[..1], rest].concat()),
            [
                ref start @ ..,
                "colour" | "color" | "colours" | "colors" | "number" | "numbers",
            ] if !start.is_empty() => self.clause(start),
            ["same" | "double" | "doubles"] | ["both", "same"] => {
                self.implying(2, "alike = draws".to_owned())
            }
            ["different"] | ["both", "different"] => {
                self.implying(2, "distinct = draws".to_owned())
            }
            ["all", "same"] => "alike = draws".to_owned(),
            ["all", "different"] | ["1", "of", "each"] => "distinct = draws".to_owned(),
            ["all", item] => format!("{} = draws", counted(item)),
            ["both" | "double", item] => self.implying(2, format!("{} = 2", counted(item))),
            ["more", one, "than", other] => format!("{} > {}", counted(one), counted(other)),
            ["fewer" | "less", one, "than", other] => {
                format!("{} < {}", counted(one), counted(other))
            }
            ["multiple", "of", number] => format!("first mod {number} = 0"),
            [quantity, "=", "multiple", "of", number] => format!("{quantity} mod {number} = 0"),
            ["neither", one, "nor", other] => format!("no [{one}, {other}]"),
            [count, item]
                if let Ok(count) = count.parse()
                    && !UNITS.contains(&item) =>
            {
                self.implying(count, format!("{} = {count}", counted(item)))
            }
            [by, count, item] | [item, by, count, "times"] if compares(by) && is_count(count) => {
                format!("{} {by} {count}", counted(item))
            }
            [quantity, "=", property] | [property, quantity]
                if PROPERTIES.contains(&property) && ["sum", "product"].contains(&quantity) =>
            {
                format!("{property}({quantity})")
            }
            [ordinal, item] if ORDINALS.contains(&ordinal) => format!("{ordinal} = {item}"),
            ["sum" | "product", number] => format!("{} = {number}", words[0]),
            _ => words.join(" "),
        }
    }

    /// Two counts, as in `2 red and 1 green`, are of different draws, and so add up.
    fn implying(&mut self, draws: u32, clause: String) -> String {
        self.draws += u64::from(draws);
        clause
    }
}

/// How often an item is drawn. A bare number would be only a number.
fn counted(item: &str) -> String {
    match item.strip_suffix('s').unwrap_or(item).parse::<u64>() {
        Ok(number) => format!("count({number})"),
        Err(_) => item.to_owned(),
    }
}
