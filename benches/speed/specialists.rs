//! Questions and rules, beside the tools that experts use. Their answers must agree with tetro's.
//!
//! `python3`, or the program in `PYTHON`, needs the packages in `benches/specialists`.

use std::process::Command;

use crate::timing::{self, Goal, ROUNDS, TETRO, median, output_of, program, row};

const PEERS: &str = "benches/specialists/peers.py";
const BANNER: &str = include_str!("../specialists/banner.tetro");
const NAIVE: &str = include_str!("../specialists/naive.tetro");
const STONE: &str = include_str!("../specialists/stone.tetro");
/// A peer that has taken this many seconds is not asked again.
const LONG_ENOUGH: f64 = 10.0;

struct Race {
    /// What is set up, and then what is asked.
    setting: &'static str,
    question: &'static str,
    answer: Answer,
    peer: &'static str,
    /// The peer's name for the question.
    peer_question: &'static str,
    goal: Goal,
}

/// Where the answer is in tetro's JSON, and how good it must be.
enum Answer {
    Exact(&'static str),
    Numeric(&'static str),
    /// Both sides deal at random.
    Observed(&'static str),
}

const RACES: [Race; 14] = [
    Race {
        setting: BANNER,
        question: "wait featured >= 7",
        answer: Answer::Exact("/mean"),
        peer: "Storm, the exact mean alone",
        peer_question: "banner-mean",
        goal: Goal::TimesFaster(3.0),
    },
    Race {
        setting: BANNER,
        question: "wait featured >= 7",
        answer: Answer::Exact("/mean"),
        peer: "GGanalysis, in floats",
        peer_question: "banner-mean-in-floats",
        goal: Goal::None,
    },
    Race {
        setting: BANNER,
        question: "odds featured >= 7 within 600",
        answer: Answer::Exact("/chance"),
        peer: "Storm, exact",
        peer_question: "banner-within",
        goal: Goal::TimesFaster(30.0),
    },
    Race {
        setting: NAIVE,
        question: "odds I --as naive",
        answer: Answer::Exact("/chance"),
        peer: "Storm, exact",
        peer_question: "naive-shuffle",
        goal: Goal::TimesFaster(3.0),
    },
    Race {
        setting: "pool land=37 ramp=10 cantrip=10 removal=8 other=34",
        question: "odds 5 <= land <= 7 and ramp >= 2 and cantrip and removal within 15",
        answer: Answer::Exact("/chance"),
        peer: "icepool",
        peer_question: "four-conditions",
        goal: Goal::TimesFaster(10.0),
    },
    Race {
        setting: "",
        question: "odds alike >= 2 within 23 --as d365",
        answer: Answer::Exact("/chance"),
        peer: "icepool",
        peer_question: "birthday",
        goal: Goal::TimesFaster(300.0),
    },
    Race {
        setting: "",
        question: "odds alike >= 3 within 88 --as d365",
        answer: Answer::Exact("/chance"),
        peer: "icepool",
        peer_question: "triple-birthday",
        goal: Goal::TimesFaster(1000.0),
    },
    Race {
        setting: "",
        question: "odds sum >= 750 within 200 --as d6",
        answer: Answer::Exact("/chance"),
        peer: "icepool",
        peer_question: "many-dice",
        goal: Goal::TimesFaster(20.0),
    },
    Race {
        setting: "",
        question: "distribution 100d20kh50",
        answer: Answer::Exact("/mean"),
        peer: "icepool",
        peer_question: "keep-half",
        goal: Goal::TimesFaster(20.0),
    },
    Race {
        setting: "",
        question: "distribution 10d10!!kh5",
        answer: Answer::Numeric("/mean"),
        peer: "icepool",
        peer_question: "roll-and-keep",
        goal: Goal::TimesFaster(10.0),
    },
    Race {
        setting: "",
        question: "distribution dice(24, 4d6kh3)[17]",
        answer: Answer::Exact("/mean"),
        peer: "icepool",
        peer_question: "eighth-best-score",
        goal: Goal::TimesFaster(5.0),
    },
    Race {
        setting: STONE,
        question: "maximize odds stone()",
        answer: Answer::Numeric("/chance"),
        peer: "Storm, in floats",
        peer_question: "stone",
        goal: Goal::TimesFaster(2.0),
    },
    Race {
        setting: "weights hit=1 miss=99",
        question: "odds hit >= 9000 within 896000",
        answer: Answer::Numeric("/chance"),
        peer: "SciPy",
        peer_question: "many-hits",
        goal: Goal::Seconds(0.01),
    },
    Race {
        setting: BANNER,
        question: "deal banner 3e6 --tally",
        answer: Answer::Observed("/items/0/share"),
        peer: "the same loop in CPython",
        peer_question: "banner-tally",
        goal: Goal::TimesFaster(5.0),
    },
];

pub fn table() {
    let python = std::env::var("PYTHON").unwrap_or_else(|_| "python3".to_owned());
    let imports = Command::new(&python)
        .args(["-c", "import icepool, stormpy, GGanalysis"])
        .output();
    if !imports.is_ok_and(|imports| imports.status.success()) {
        println!("Not run: `{python}` lacks the packages in benches/specialists/requirements.txt.");
        return;
    }

    timing::heading();
    for race in &RACES {
        let job = format!("`{}`", race.question);
        row(&job, race.peer, race.run(&python), race.goal);
    }
}

/// The peer's seconds, and its answer. Each run is a new process, since the peers cache.
fn ask_peer(python: &str, question: &str) -> (f64, f64) {
    let printed = output_of(Command::new(python).args(["-B", PEERS, question]));
    let last_line = printed.lines().last().and_then(|line| line.split_once(' '));
    let (seconds, answer) = last_line.expect("the peer prints its time and answer");

    let number = |text: &str| text.parse().expect("the peer prints numbers");
    (number(seconds), number(answer))
}

impl Race {
    /// The median seconds of tetro and of the peer, which take turns.
    fn run(&self, python: &str) -> [f64; 2] {
        let mut tetro = program(&[TETRO, "-e", self.setting, "-e", self.question]);
        let mut ours = Vec::new();
        let mut theirs = Vec::new();

        while theirs.len() < ROUNDS && theirs.iter().sum::<f64>() < LONG_ENOUGH {
            let (seconds, answer) = ask_peer(python, self.peer_question);
            self.check_against(answer);
            theirs.push(seconds);
            ours.push(timing::seconds_each(&mut tetro));
        }
        [ours, theirs].map(median)
    }

    fn check_against(&self, theirs: f64) {
        let arguments = ["--json", "-e", self.setting, "-e", self.question];
        let printed = output_of(Command::new(TETRO).args(arguments));
        let result: serde_json::Value = serde_json::from_str(&printed).expect("tetro prints JSON");
        let field = |path: &str| result.pointer(path).expect("the result has the answer");

        let (ours, tolerance) = match self.answer {
            Answer::Exact(path) => {
                assert_eq!(field(path)["method"], "exact", "{}", self.question);
                (&field(path)["value"], 1e-9)
            }
            Answer::Numeric(path) => (&field(path)["value"], 1e-9),
            Answer::Observed(path) => (field(path), 0.02),
        };
        let ours = ours.as_f64().expect("the answer is a number");
        let difference = (ours / theirs - 1.0).abs();
        assert!(
            difference < tolerance,
            "{}: {ours}, and not {theirs}",
            self.question
        );
    }
}
