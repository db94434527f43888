//! The table of functions, for parsing, completion and suggestions.

use std::ops::RangeInclusive;

use crate::base::error::{Result, error};
use crate::base::text;

/// Any function of an expression.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Function {
    Pure(PureFunction),
    Random(RandomFunction),
}

/// What a function's argument is.
#[derive(Clone, Copy, Debug)]
pub enum Parameter {
    Number,
    /// One of several numbers, or the only argument and a list of them.
    Numbers,
    List,
    Condition,
    /// A value that may be a measure of the draws.
    Branch,
    Any,
}

/// How a function is called, and what it does.
#[derive(Debug)]
pub struct Signature {
    pub function: Function,
    /// How many arguments it takes, unless they are the named ones of `pick`.
    pub arity: RangeInclusive<usize>,
    /// What each of them is. The last stands for any more.
    types: &'static [Parameter],
    /// Its arguments, as help shows them between the brackets.
    pub parameters: &'static str,
    pub help: &'static str,
}

/// Declares an enum for each kind of function, and the table of all their signatures.
macro_rules! functions {
    ($($(#[$doc:meta])* $kind:ident($enum:ident) {
        $($variant:ident $name:literal, $arity:expr, [$($type:ident),*],
            $parameters:literal, $help:literal;)*
    })*) => {
        $(
            $(#[$doc])*
            #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
            pub enum $enum { $($variant),* }

            impl $enum {
                pub fn name(self) -> &'static str {
                    match self { $($enum::$variant => $name),* }
                }
            }
        )*

        static SIGNATURES: &[Signature] = &[$($(Signature {
            function: Function::$kind($enum::$variant),
            arity: $arity,
            types: &[$(Parameter::$type),*],
            parameters: $parameters,
            help: $help,
        },)*)*];
    };
}

const ANY: usize = usize::MAX;

functions! {
    /// A function that is not random.
    Pure(PureFunction) {
        Min "min", 1..=ANY, [Numbers], "a, b, ...", "the least of some numbers, or of a list";
        Max "max", 1..=ANY, [Numbers], "a, b, ...", "the greatest of some numbers, or of a list";
        Abs "abs", 1..=1, [Number], "x", "x without its sign";
        Floor "floor", 1..=1, [Number], "x", "x rounded down";
        Ceil "ceil", 1..=1, [Number], "x", "x rounded up";
        Round "round", 1..=2, [Number], "x, places", "x rounded; by default, to a whole number";
        Choose "choose", 2..=2, [Number], "n, k", "the ways to choose k of n things";
        Factorial "factorial", 1..=1, [Number], "n", "the orders of n things";
        Sqrt "sqrt", 1..=1, [Number], "x", "the square root";
        Ln "ln", 1..=1, [Number], "x", "the natural logarithm";
        Exp "exp", 1..=1, [Number], "x", "e to the power x";
        Len "len", 1..=1, [Any], "list", "how many entries a list has";
        Sum "sum", 1..=1, [List], "list", "the total of a list";
        Sort "sort", 1..=1, [List], "list", "the list in rising order";
        Count "count", 2..=2, [List, Any], "list, x", "how many entries are x";
        Find "find", 2..=2, [List, Any], "list, x", "the first place of x, or 0";
        Without "without", 2..=2, [List, Any], "list, x", "the list without its first x";
        Top "top", 2..=2, [List, Number], "list, k", "the k highest entries, lowest first";
        Bottom "bottom", 2..=2, [List, Number], "list, k", "the k lowest entries, lowest first";
        Subsets "subsets", 1..=1, [List], "list", "every different selection of the entries";
        Even "even", 1..=1, [Number], "n", "whether n is even";
        Odd "odd", 1..=1, [Number], "n", "whether n is odd";
        Prime "prime", 1..=1, [Number], "n", "whether n is prime";
        If "if", 3..=3, [Condition, Branch], "condition, a, b", "a if the condition is true, and else b";
        Percent "percent", 1..=1, [Number], "x", "x as a text such as 42.86%";
    }
    /// A function whose result is drawn.
    Random(RandomFunction) {
        Chance "chance", 1..=1, [Number], "p", "true with chance p";
        Roll "roll", 1..=1, [Any], "n", "a whole number from 1 to n; or a text such as \"2d6\", rolled";
        Dice "dice", 2..=2, [Number, Any], "n, expression", "a sorted list of n evaluations";
        Pick "pick", 1..=1, [List], "list", "one entry, evenly; or by weight: pick(a=9, b=1)";
        Shuffle "shuffle", 1..=1, [List], "list", "the list in a new order";
        Sample "sample", 2..=2, [List, Number], "list, k", "k entries, drawn without replacement";
    }
}

/// What other languages and calculators call things, and how they are written here.
const FOREIGN_NAMES: &[(&[&str], &str)] = &[
    (&["log"], "`ln(x)`, or `ln(x) / ln(10)` for base 10"),
    (&["log10"], "`ln(x) / ln(10)`"),
    (&["log2"], "`ln(x) / ln(2)`"),
    (&["pow", "power"], "`x^n`"),
    (
        &["c", "ncr", "comb", "combin", "binom", "binomial"],
        "`choose(n, k)`",
    ),
    (&["npr", "perm", "permut"], "`choose(n, k) * factorial(k)`"),
    (&["fact"], "`factorial(n)`"),
    (&["length", "size"], "`len(list)`"),
    (&["mean", "avg", "average"], "`sum(list) / len(list)`"),
    (&["int", "trunc"], "`floor(x)`"),
    (&["rand", "random", "randint"], "`roll(n)` or `chance(p)`"),
    (&["choice"], "`pick(list)`"),
    (
        &["highest", "best"],
        "`top(list, k)`, or `4d6kh3` for a total",
    ),
    (
        &["lowest", "worst"],
        "`bottom(list, k)`, or `4d6kl3` for a total",
    ),
    (&["range"], "`1..n`"),
    (&["index", "indexof"], "`find(list, x)`"),
    (&["remove"], "`without(list, x)`"),
    (&["append", "push"], "`list + [x]`"),
];

impl Function {
    pub fn all() -> impl Iterator<Item = Function> + Clone {
        SIGNATURES.iter().map(|signature| signature.function)
    }

    /// The function with this name, in any case.
    pub fn named(name: &str) -> Option<Function> {
        Function::all().find(|function| function.name().eq_ignore_ascii_case(name))
    }

    /// How to write what another language means by this name, which is in lower case.
    pub fn equivalent(name: &str) -> Option<&'static str> {
        let mut known = FOREIGN_NAMES.iter();
        known.find_map(|&(names, ours)| names.contains(&name).then_some(ours))
    }

    pub fn name(self) -> &'static str {
        match self {
            Function::Pure(function) => function.name(),
            Function::Random(function) => function.name(),
        }
    }

    pub fn signature(self) -> &'static Signature {
        let found = SIGNATURES.iter().find(|it| it.function == self);
        found.expect("every function is in the table")
    }

    /// `choose(n, k)`.
    pub fn usage(self) -> String {
        format!("{}({})", self.name(), self.signature().parameters)
    }

    /// What its argument at `place`, from 0, is.
    pub fn parameter(self, place: usize) -> Parameter {
        let types = self.signature().types;
        types[place.min(types.len() - 1)]
    }

    /// Fails unless it takes so many unnamed arguments.
    pub fn check_arity(self, given: usize) -> Result<()> {
        let Signature { arity, help, .. } = self.signature();
        if arity.contains(&given) {
            return Ok(());
        }

        let wanted = match (*arity.start(), *arity.end()) {
            (least, usize::MAX) => format!("at least {}", text::counted(least, "value")),
            (least, most) if least == most => text::counted(least, "value"),
            (least, most) => format!("{least} or {most} values"),
        };
        Err(error!("`{}` takes {wanted}, not {given}", self.name())
            .help(format!("`{}` is {help}", self.usage())))
    }
}
