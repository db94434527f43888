//! The arguments that a command takes.

/// An argument that is known by its place.
pub struct Param {
    pub name: &'static str,
    pub kind: WordKind,
    pub required: bool,
    /// Whether it takes all the words that are left.
    pub repeats: bool,
    /// A limit on its command's words that is below that on any list.
    pub most_words: Option<usize>,
}

/// What sort of thing an argument is. The grammar and completion go by it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum WordKind {
    /// Nothing can be offered.
    Free,
    Path,
    /// The path of a script to run.
    Script,
    /// The path of a file to write.
    Destination,
    /// The session's new seed, which a saved session fixes to its value.
    Seed,
    Sequence,
    Item,
    Randomizer,
    Command,
    Lesson,
    Game,
    Mode,
    OneOf(&'static [&'static str]),
    /// All the words, which the handler gets from `Call::expression`.
    Expression,
    /// All the words, which the handler gets from `Call::question`.
    Question,
    /// The block that the handler gets from `Call::rule`.
    Rule,
    /// The variable or the block that the handler gets from `Call::search`.
    Search,
}

impl Param {
    /// A rule in braces, after the other arguments.
    pub const RULE: Param = Param::optional("{ RULE }", WordKind::Rule);
    /// What comes before a search's values.
    pub const SEARCH_VARIABLE: Param = Param::required("NAME in", WordKind::Search);
    /// What comes after them.
    pub const SEARCH_BLOCK: Param = Param::required("{ ... }", WordKind::Search);

    pub const fn required(name: &'static str, kind: WordKind) -> Param {
        Param {
            name,
            kind,
            required: true,
            repeats: false,
            most_words: None,
        }
    }

    pub const fn optional(name: &'static str, kind: WordKind) -> Param {
        Param {
            required: false,
            ..Param::required(name, kind)
        }
    }

    pub const fn many(name: &'static str, kind: WordKind) -> Param {
        Param::optional(name, kind).repeated()
    }

    pub const fn repeated(self) -> Param {
        Param {
            repeats: true,
            ..self
        }
    }

    /// Has a longer line refused before its words are kept.
    pub const fn at_most(self, words: usize) -> Param {
        Param {
            most_words: Some(words),
            ..self
        }
    }

    /// Whether words are given for it, or the grammar reads it in a way of its own.
    pub fn takes_words(&self) -> bool {
        !matches!(self.kind, WordKind::Rule | WordKind::Search)
    }

    /// Whether its words together are one thing.
    pub fn is_phrase(&self) -> bool {
        matches!(self.kind, WordKind::Expression | WordKind::Question)
    }

    /// `NAME`, `[N]` or `[WORD...]`.
    pub fn usage(&self) -> String {
        let is_list = self.repeats && self.kind != WordKind::Sequence && !self.is_phrase();
        let dots = if is_list { "..." } else { "" };

        if self.required {
            format!("{}{dots}", self.name)
        } else {
            format!("[{}{dots}]", self.name)
        }
    }
}
