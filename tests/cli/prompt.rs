//! The prompt, through a real pseudo-terminal.

use std::fs::File;
use std::io::{Read, Write};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use rexpect::process::{PtyProcess, WaitStatus};
use vt100::Color;

use crate::harness::{Desk, reset_signals};

/// Only a hung program takes this long.
const PATIENCE: Duration = Duration::from_secs(60);

struct Terminal {
    process: PtyProcess,
    keys: File,
    output: Receiver<Vec<u8>>,
    screen: vt100::Parser,
}

impl Terminal {
    /// Runs a line of the system's shell on a terminal.
    fn start(desk: &Desk, line: &str) -> Terminal {
        let mut command = desk.command("sh");
        command.args(["-c", &format!("stty rows 200 cols 80; {line}")]);
        reset_signals(&mut command);
        let mut process = PtyProcess::new(command).unwrap();
        process.set_kill_timeout(Some(1_000));

        let keys = process.get_file_handle().unwrap();
        let mut reader = process.get_file_handle().unwrap();
        let (sender, output) = channel();
        std::thread::spawn(move || {
            let mut buffer = [0; 4096];
            while let Ok(read @ 1..) = reader.read(&mut buffer) {
                _ = sender.send(buffer[..read].to_vec());
            }
        });
        Terminal {
            process,
            keys,
            output,
            screen: vt100::Parser::new(200.try_into().unwrap(), 80.try_into().unwrap(), 0),
        }
    }

    fn prompt(desk: &Desk) -> Terminal {
        let mut terminal = Terminal::start(desk, "exec tetro --seed 42");
        terminal.ends_with("tetro>");
        terminal
    }

    fn text(&self) -> String {
        let contents = self.screen.screen().contents();
        let lines: Vec<&str> = contents.lines().map(str::trim_end).collect();
        lines.join("\n").trim_end().to_owned()
    }

    fn type_(&mut self, keys: &str) -> &mut Terminal {
        self.keys.write_all(keys.as_bytes()).unwrap();
        self
    }

    #[track_caller]
    fn until(&mut self, is_ready: impl Fn(&str) -> bool) -> &mut Terminal {
        while !is_ready(&self.text()) {
            let bytes = self
                .output
                .recv_timeout(PATIENCE)
                .unwrap_or_else(|_| panic!("the screen stayed at:\n{}", self.text()));
            self.screen.process(&bytes);
        }
        self
    }

    #[track_caller]
    fn ends_with(&mut self, end: &str) -> &mut Terminal {
        self.until(|text| text.ends_with(end))
    }

    /// The colour at the start of the last place where `text` is shown.
    fn color_of(&self, text: &str) -> Color {
        let (row, column) = self
            .text()
            .lines()
            .enumerate()
            .filter_map(|(row, line)| Some((row, line.rfind(text)?)))
            .last()
            .unwrap();
        self.screen
            .screen()
            .cell(row as u16, column as u16)
            .unwrap()
            .fgcolor()
    }

    fn exit_code(&mut self) -> i32 {
        match self.process.wait().unwrap() {
            WaitStatus::Exited(_, code) => code,
            other => panic!("{other:?}"),
        }
    }
}

#[test]
fn it_welcomes_runs_and_goes_on_after_an_error() {
    let desk = Desk::new();
    let mut terminal = Terminal::prompt(&desk);
    assert_eq!(terminal.text().lines().count(), 3);
    terminal
        .type_("bga\r")
        .ends_with("did you mean `bag`?\ntetro>")
        .type_("seed 42\rbag 7\r")
        .ends_with("seed 42\ntetro> bag 7\nSOILJTZ\ntetro>");
    assert_eq!(
        [terminal.color_of("SOIL"), terminal.color_of("OILJ")],
        [Color::Idx(2), Color::Idx(3)]
    );
    assert_eq!(terminal.type_("\x04").exit_code(), 0);
}

#[test]
fn it_completes_and_hints_at_a_command_and_its_options() {
    let desk = Desk::new();
    let mut terminal = Terminal::prompt(&desk);
    terminal.type_("dro\t ").ends_with("drought ITEM");
    terminal
        .type_("lin\t --as\t ")
        .ends_with("drought Line --as RANDOMIZER");
    terminal.type_("wei\t").ends_with("--as weights");

    assert_eq!(terminal.color_of("drought"), Color::Idx(6));
    assert_eq!(terminal.color_of("--as"), Color::Idx(3));
}

#[test]
fn it_completes_and_colours_a_question() {
    let desk = Desk::new();
    let mut terminal = Terminal::prompt(&desk);
    terminal
        .type_("odds stre\tT) > 1 wit\t 9")
        .ends_with("odds streak(T) > 1 within 9");
    assert_eq!(terminal.color_of("within"), Color::Idx(6));
}

#[test]
fn it_completes_a_path_in_quotes() {
    let desk = Desk::new().with("my loot.csv", "a,1");
    Terminal::prompt(&desk)
        .type_("weights @my\t")
        .ends_with("weights @\"my loot.csv\"");
}

#[test]
fn it_marks_an_unknown_command() {
    let desk = Desk::new();
    let mut terminal = Terminal::prompt(&desk);
    terminal.type_("nope x").ends_with("nope x");
    assert_eq!(terminal.color_of("nope"), Color::Idx(1));
}

#[test]
fn it_completes_variables_and_their_fields() {
    let desk = Desk::new();
    let mut terminal = Terminal::prompt(&desk);
    terminal
        .type_("let queue = bag 7\r")
        .ends_with("bag 7\ntetro>");
    terminal
        .type_("echo $q\t.cou\t\r")
        .ends_with("$queue.count\n7\ntetro>");
}

#[test]
fn a_block_continues_on_the_next_line() {
    let desk = Desk::new();
    let mut terminal = Terminal::prompt(&desk);
    terminal.type_("repeat 2 {\r").ends_with("...>");
    terminal
        .type_("echo hi\r}\r")
        .ends_with("}\nhi\nhi\ntetro>");
}

#[test]
fn a_rule_is_completed_while_it_is_typed_over_several_lines() {
    let desk = Desk::new();
    let mut terminal = Terminal::prompt(&desk);
    terminal.type_("randomizer r {\r").ends_with("...>");
    terminal.type_("gi\t a\r").ends_with("give a\n  ...>");
    terminal.type_("}\r").ends_with("tetro>");
    terminal.type_("deal r 3\r").ends_with("\naaa\ntetro>");
}

#[test]
fn a_paste_runs_line_by_line() {
    let desk = Desk::new();
    let mut terminal = Terminal::prompt(&desk);
    let paste = "\x1b[200~echo one\nnope\nif true {\necho two\n}\x1b[201~\r";
    terminal.type_(paste).ends_with("\ntwo\ntetro>");
    assert!(terminal.text().contains("\none\nerror"));
}

#[test]
fn an_endless_while_yields_to_ctrl_c() {
    let desk = Desk::new();
    let mut terminal = Terminal::prompt(&desk);
    terminal
        .type_("while true { }\r")
        .until(|text| text.contains("Ctrl-C stops it"));
    terminal.type_("\x03").ends_with("interrupted\ntetro>");
}

#[test]
fn long_work_shows_progress_and_ctrl_c_keeps_the_session() {
    let desk = Desk::new();
    let mut terminal = Terminal::prompt(&desk);
    terminal
        .type_("if true { pool XY --quiet; bag 1e15 --tally }\r")
        .until(|text| text.contains("Ctrl-C stops it"));
    terminal
        .type_("\x03")
        .ends_with("interrupted\ntetro>")
        .type_("half a line")
        .ends_with("half a line")
        .type_("\x03")
        .ends_with("\ntetro>");
    terminal.type_("bag 7\r").ends_with("SOILJTZ\ntetro>");
    assert!(!terminal.text().contains("Ctrl-C stops it"));
}

#[test]
fn two_shells_share_one_history() {
    let desk = Desk::new();
    let mut shells = [Terminal::prompt(&desk), Terminal::prompt(&desk)];
    for turn in 0..4 {
        shells[turn % 2]
            .type_(&format!("echo {turn}\r"))
            .ends_with(&format!("\n{turn}\ntetro>"));
    }
    assert_eq!(
        desk.read(".local/state/tetro/history"),
        "#V2\necho 0\necho 1\necho 2\necho 3\n"
    );
    Terminal::prompt(&desk)
        .type_("\x1b[A\x1b[A\r")
        .ends_with("\n2\ntetro>");
}

#[test]
fn an_unwritable_history_is_one_warning() {
    let desk = Desk::new().with(".local/state", "a file");
    let mut terminal = Terminal::prompt(&desk);
    terminal.type_("echo a\recho b\r").ends_with("\nb\ntetro>");
    assert_eq!(terminal.text().matches("warning: history").count(), 1);
}

#[test]
fn colour_is_decided_for_each_stream() {
    let desk = Desk::new();
    let colors = |line: &str| {
        let mut terminal = Terminal::start(&desk, line);
        terminal.until(|text| text.contains("help:"));
        [terminal.color_of("yes"), terminal.color_of("error")].map(|color| color != Color::Default)
    };
    let run = "tetro -e 'verify I; bag x'";
    assert_eq!(colors(run), [true, true]);
    assert_eq!(
        colors(&format!("{run} 2> err | cat; cat err")),
        [false, false]
    );
    assert_eq!(colors(&format!("{run} 2> err; cat err")), [true, false]);
    assert_eq!(colors(&format!("echo yes; {run} > out")), [false, true]);
    for setting in ["NO_COLOR=1 ", "TERM=dumb "] {
        assert_eq!(colors(&format!("{setting}{run}")), [false, false]);
    }
    assert_eq!(colors(&format!("{run} --color never")), [false, false]);
}

#[test]
fn a_script_can_leave_you_at_the_prompt_and_stdout_holds_only_results() {
    let desk = Desk::new();
    let mut terminal = Terminal::start(&desk, "exec tetro -i -e 'let x = 5' > out");
    assert_eq!(
        terminal
            .ends_with("tetro>")
            .type_("echo $x; exit\r")
            .exit_code(),
        0
    );
    assert_eq!(desk.read("out"), "5\n");
}

#[test]
fn a_lesson_waits_for_enter_and_leaves_the_session_alone() {
    let desk = Desk::new();
    let mut terminal = Terminal::prompt(&desk);
    terminal
        .type_("demo tour\r")
        .ends_with("seed 42\n(Enter goes on, Ctrl-C stops)")
        .type_("\r")
        .ends_with("bag 14\n(Enter goes on, Ctrl-C stops)");
    terminal
        .type_("\r")
        .until(|text| text.contains("verify") && text.ends_with("stops)"))
        .type_("\x03")
        .ends_with("interrupted\ntetro>");
    terminal.type_("bag 7\r").ends_with("SOILJTZ\ntetro>");
}

#[test]
fn only_its_owner_can_enter_the_folders_of_the_history() {
    use std::os::unix::fs::PermissionsExt;

    let desk = Desk::new();
    let _terminal = Terminal::prompt(&desk);
    for folder in [".local", ".local/state", ".local/state/tetro"] {
        let mode = desk.path(folder).metadata().unwrap().permissions().mode();
        assert_eq!(mode & 0o777, 0o700, "{folder}");
    }
}
