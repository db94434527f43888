//! `demo`, and the lessons that it plays.

use std::sync::LazyLock;

use crate::base::error::Result;
use crate::commands::framework::{Action, Call, Command, Handler, Param, WordKind};
use crate::language::{Column, Form, Table};
use crate::output::report::{Part, Report};

pub static DEMO: Command = Command {
    name: "demo",
    summary: "List the built-in lessons, or play one",
    params: &[
        Param::optional("NAME", WordKind::Lesson),
        Param::many("ARG", WordKind::Free),
    ],
    options: &[],
    details: &[
        "On a terminal, a lesson waits for Enter before each step, and Ctrl-C ends it. \
         Your session is left as it was.",
    ],
    examples: &["demo", "demo tour"],
    handler: Handler::Acts(demo),
};

/// The end of a line that only checks what a lesson claims. It runs when the lesson's file is run
/// as a script, and a learner never meets it.
const GUARD: &str = "# guard";

/// A script from `scripts/`.
pub struct Lesson {
    /// Its file's name, without the ending.
    pub name: &'static str,
    /// The script as a learner sees it, without its guards.
    pub text: String,
}

macro_rules! lesson {
    ($name:literal) => {
        Lesson::new(
            $name,
            include_str!(concat!("../../../scripts/", $name, ".tetro")),
        )
    };
}

/// Every lesson, in the order in which to take them.
pub static LESSONS: LazyLock<Vec<Lesson>> = LazyLock::new(|| {
    vec![
        lesson!("tour"),
        lesson!("dice"),
        lesson!("experiment"),
        lesson!("birthdays"),
        lesson!("trees"),
        lesson!("given"),
        lesson!("screening"),
        lesson!("pig"),
        lesson!("bag"),
        lesson!("shuffle"),
        lesson!("droughts"),
        lesson!("weights"),
        lesson!("pity"),
        lesson!("blocks"),
        lesson!("check-my-game"),
    ]
});

impl Lesson {
    fn new(name: &'static str, file: &str) -> Lesson {
        let shown = file.lines().filter(|line| !line.ends_with(GUARD));
        let text = shown.flat_map(|line| [line, "\n"]).collect();
        Lesson { name, text }
    }

    /// Its first comment.
    fn title(&self) -> &str {
        let comment = self.text.lines().find_map(|line| line.strip_prefix("# "));
        comment.unwrap_or_default()
    }
}

fn demo(call: &mut Call) -> Result<Action> {
    let Some((name, arguments)) = call.args.split_first() else {
        return Ok(contents().into());
    };

    let names: Vec<&str> = LESSONS.iter().map(|lesson| lesson.name).collect();
    let lesson = &LESSONS[name.choice("a lesson", &names)?];
    Ok(Action::Demo {
        name: lesson.name,
        text: &lesson.text,
        arguments: arguments.iter().map(|arg| arg.text.clone()).collect(),
    })
}

fn contents() -> Report {
    let columns = ["name", "title"].map(|key| Column::new(key, Form::Label).headed(""));
    let row = |lesson: &Lesson| vec![lesson.name.into(), lesson.title().into()];
    let table = Table::new(columns, LESSONS.iter().map(row));

    Report::default()
        .rows_field("lessons", table.clone())
        .part(Part::table(table))
        .line("Play one with `demo NAME`.")
}
