//! Seeded random rules and trials, each with its reductions against the same with none.

use std::collections::BTreeMap;

use dashu_int::UBig;
use dashu_ratio::RBig;

use super::compiled;
use super::trials::{chances, trial};
use crate::base::error::Result;
use crate::base::names::Item;
use crate::base::number::ratio;
use crate::base::random::Generator;
use crate::base::work::Work;
use crate::odds::tallying::{Tallier, picked_evenly};
use crate::randomizer::{Class, Model, Partition, Rule, State, Tally};

/// The draws that are compared.
const LENGTH: usize = 3;
/// A rule whose plain model takes more work than this is passed over.
const MOST_WORK: u64 = 100_000;

/// What each capital letter stands for: first its simple forms, and then the others.
#[rustfmt::skip]
fn forms(letter: char) -> Option<[&'static [&'static str]; 2]> {
    Some(match letter {
        // A constant, a step, a number, and a condition on numbers.
        'K' => [&["0", "1", "2", "3"], &[]],
        'D' => [&["1", "2", "roll(3)", "(1/2)", "(roll(3) - 2)"], &[]],
        'N' => [&["$n", "$n", "$m"], &[
            "(N + D)", "(N + N)", "(N - D)", "(K - N)", "(N * 2)", "(N * -3)", "(N / 2)", "(-N)",
            "min(N, K)", "max(N, K)", "min(N, N)", "floor(N)",
        ]],
        'C' => [&["N > K", "N == K", "N <= K", "N in [1, 3]", "N in 0..2", "chance(N / 3)"], &[
            "N < N", "N mod 2 == 0",
        ]],
        // A value from 1 to 4, a list of two or more of them, and a test of those.
        'V' => [&["$s", "$t", "roll(4)"], &[
            "pick([1, 2, 3, 4])", "pick(1=1, 2=1, 3=2, 4=2)", "pick(L)", "pick(L)", "L[2]", "2",
            "[2, 2, 1, 4][V]",
        ]],
        'L' => [&["$l", "$l", "sample(1..4, 2)"], &[
            "[V, V]", "[V, 1, V]", "shuffle(L)", "sort(L)", "(L + [V])", "([V] + L)", "L[1..2]",
            "without(L + [V], V)", "sample([1, 1, 2, 2, 3, 3], 3)", "[3, 4]", "(L * 2)",
        ]],
        'T' => [&["V == V", "V in L", "V > 2", "count(L, V) > 1", "1 in L", "V in [1, 2]"], &[
            "find(L, V) == 1", "L == L", "len(L) > 2", "even(V)", "V == N",
        ]],
        // A test of the numbers in a list.
        'O' => [&["sum(L) > 5", "sort(L)[2] == 3", "max(L) == 4", "sum(top(L, 2)) > 6"], &[
            "max(V, V, V) == 4", "sort([V, V, V])[2] > 2", "L[1] > L[2]",
        ]],
        _ => return None,
    })
}

fn expanded(form: &str, depth: usize, generator: &mut Generator) -> String {
    let part = |letter: char| {
        let Some([simple, others]) = forms(letter) else {
            return letter.to_string();
        };
        let is_simple = depth == 0 || others.is_empty() || generator.below(3) > 0;
        let (forms, depth) = if is_simple {
            (simple, depth)
        } else {
            (others, depth - 1)
        };
        expanded(forms[generator.index(forms.len())], depth, generator)
    };
    form.chars().map(part).collect()
}

/// Statements that call for one kind of reduction.
struct Theme {
    steps: &'static [&'static str],
    gifts: &'static [&'static str],
}

const COUNTERS: Theme = Theme {
    steps: &[
        "let n = $n + roll(3)",
        "let n = $n + D; let m = $m - roll(3)",
        "repeat 2 { let n = $n + D }",
        "if C { let n = N }",
        "if C { let m = $m + D }",
    ],
    gifts: &[
        "if C { give a } else { give b }",
        "give max(1, min(floor(N), 4))",
    ],
};

const ORDERS: Theme = Theme {
    steps: &[
        "let l = $l + [roll(3)]",
        "let l = [roll(3), roll(3), V]",
        "let l = [roll(2)] + $l",
        "if O { let l = L }",
    ],
    gifts: &["if O { give a } else { give b }", "give max(L)"],
};

const NAMES: Theme = Theme {
    steps: &[
        "let s = V",
        "let t = V",
        "let l = L",
        "if T { let s = roll(4) }",
        "let s = roll(4); if not $s in $l { let l = sort($l + [$s]) }",
        "for t in L { if T { let n = $n + 1 } }",
        "let l[1] = V",
    ],
    gifts: &[
        "give V",
        "give L",
        "give sample(L, 2)",
        "if T { give a } else { give V }",
    ],
};

/// These move written values about, and seldom compare two.
const MOVES: Theme = Theme {
    steps: &[
        "let l = [4, 2, 3, 1]; let l[roll(3)] = $l[roll(4)]",
        "let l = [$l[2], pick([1, 3, 3, 4]), $t]",
        "let s = [2, 3, 3, 1][roll(4)]; let t = $l[1]",
        "if $s > 2 { let t = 3 } else if $t in [1, 4] { let l = shuffle([2, 1, 4]) }",
        "let l = without([1, 2, 3, 3], $s)",
        "if count($l, 2) > 0 { let s = 4 } else { let s = $l[2] }",
    ],
    gifts: &["give $l", "give $s", "give [$t, pick($l)]"],
};

/// What these set is given only by way of a step from another theme.
const IDLE_CALLS: Theme = Theme {
    steps: &[
        "let u = (roll(3) + $u) mod 4",
        "if chance(1/2) { let u = roll(4) } else if $u > 2 { let w = V }",
        "repeat roll(2) { if $w > $u { let w = roll(3) } }",
        "let u = sum(dice(2, roll(2) + $w)) mod 3",
        "while chance($u / 8) { let w = roll(2) }",
        "if $w == 2 { let s = roll(2) }",
    ],
    gifts: &["give roll(2)", "if $s == 1 { give a } else { give b }"],
};

const THEMES: [&Theme; 4] = [&COUNTERS, &ORDERS, &NAMES, &IDLE_CALLS];

impl Theme {
    /// A rule with this theme, and now and then a statement from another.
    fn rule(&self, generator: &mut Generator) -> String {
        let mut statement = |forms: fn(&Theme) -> &'static [&'static str]| {
            let forms = match generator.below(6) {
                0 => forms(THEMES[generator.index(THEMES.len())]),
                _ => forms(self),
            };
            expanded(forms[generator.index(forms.len())], 2, generator)
        };
        let [first, second] = [(); 2].map(|()| statement(|theme| theme.steps));
        let gift = statement(|theme| theme.gifts);

        // Half of all games show every item at once, which spares the search for them.
        format!(
            "{{ remember shows_all = chance(1/2); remember n = 0; remember m = 1
                remember s = roll(4); remember t = $s; remember l = [$s, $s]
                remember u = 1; remember w = 2
                if $shows_all {{ give pick([a, b, 1, 2, 3, 4]) }} else {{ {first}; {second}; {gift} }} }}"
        )
    }
}

/// The chance of each start of a game: each class that is dealt, and whether it ends a round.
type Openings = BTreeMap<Vec<(Class, bool)>, RBig>;

/// A model's openings, and how many states it met on the way.
fn openings(model: &dyn Model, work: &Work) -> Result<(Openings, usize)> {
    let mut rows = BTreeMap::new();
    let mut paths = BTreeMap::from([((Vec::new(), State::new()), RBig::ONE)]);
    for _ in 0..LENGTH {
        for ((seen, state), chance) in std::mem::take(&mut paths) {
            if !rows.contains_key(&state) {
                rows.insert(state.clone(), model.transitions(&state, work)?);
            }
            let total: UBig = rows[&state].iter().map(|it| &it.weight).sum();
            for transition in &rows[&state] {
                work.spend(10)?;
                let draw = (transition.class, model.is_between_rounds(&transition.next));
                let path = ([&seen[..], &[draw]].concat(), transition.next.clone());
                *paths.entry(path).or_default() +=
                    &chance * ratio(transition.weight.clone(), total.clone());
            }
        }
    }

    let mut openings = Openings::new();
    for ((seen, _), chance) in paths {
        *openings.entry(seen).or_default() += chance;
    }
    Ok((openings, rows.len()))
}

/// The openings of single items, with each item put into a class by how often it has come before.
fn classified(of_items: &Openings, class: impl Fn(Item, u32) -> Class) -> Openings {
    let mut openings = Openings::new();
    for (seen, chance) in of_items {
        let draws = seen.iter().enumerate().map(|(place, &(item, ends_round))| {
            let earlier = seen[..place].iter().filter(|draw| draw.0 == item).count();
            (class(Item(item.0), earlier as u32), ends_round)
        });
        *openings.entry(draws.collect()).or_default() += chance;
    }
    openings
}

/// Checks every model of a rule, and says whether it has fewer states than the plain one when its
/// numbers are not told apart. Nothing is said if the plain one is too large.
fn is_reduced(text: &str, generator: &mut Generator) -> Option<bool> {
    let rule = || compiled(text, None).unwrap_or_else(|error| panic!("{text}: {error}"));
    let plain = rule().unreduced().unwrap();
    let items = plain.names().count();
    let model = plain.model(Partition::each(items)).unwrap();
    let (of_items, plain_states) = openings(&*model, &Work::unwatched().limited(MOST_WORK)).ok()?;

    let rule = rule();
    let check = |model: Result<Box<dyn Model + '_>>, class: &dyn Fn(Item, u32) -> Class| {
        let (found, states) = openings(&*model.unwrap(), &Work::unwatched()).unwrap();
        assert!(found == classified(&of_items, class), "{text}");
        states
    };

    let names = rule.names();
    let by_kind = Partition::by(items, |item| {
        names[item].parse::<u8>().map_err(|_| item).err()
    });
    let states = check(rule.model(by_kind.clone()), &|item, _| by_kind.class(item));

    let partition = Partition::by(items, |_| generator.below(4) == 0);
    let tally = Tally {
        counted: (0..partition.count())
            .map(|_| generator.below(4) > 0)
            .collect(),
        most_earlier: 1 + generator.below(2) as u32,
        partition,
    };
    let tallied = |item, earlier| tally.encode(tally.partition.class(item), earlier).unwrap();
    check(rule.tallying_model(tally.clone()), &tallied);

    let even = picked_evenly(&rule, &Work::unwatched().limited(MOST_WORK)).unwrap();
    if let Some(even) = even {
        check(
            Tallier::EvenPicks(even).model(&rule, tally.clone()),
            &tallied,
        );
    }

    for alike in rule.symmetry().members() {
        let turned = |item: Item, _| match alike.binary_search(&item) {
            Ok(place) => Class(alike[(place + 1) % alike.len()].0),
            Err(_) => Class(item.0),
        };
        assert!(classified(&of_items, turned) == of_items, "{text}");
    }
    Some(states < plain_states)
}

/// Checks that many rules of a theme keep their chances, and that most have fewer states.
fn check(theme: &Theme, seed: u64) {
    const RULES: usize = 40;
    let generator = &mut Generator::new(seed);
    let verdicts = (0..RULES).filter_map(|_| is_reduced(&theme.rule(generator), generator));
    let verdicts: Vec<bool> = verdicts.collect();
    let compared = verdicts.len();
    let reduced = verdicts.iter().filter(|&&is_reduced| is_reduced).count();
    assert!(
        compared > RULES / 3 && reduced > compared / 2,
        "{reduced} of {compared}"
    );
}

#[test]
fn capping_counters_changes_no_chance() {
    check(&COUNTERS, 1);
}

#[test]
fn forgetting_the_order_of_lists_changes_no_chance() {
    check(&ORDERS, 2);
}

#[test]
fn renaming_interchangeable_values_changes_no_chance() {
    check(&NAMES, 3);
}

#[test]
fn letting_one_value_stand_for_others_changes_no_chance() {
    check(&MOVES, 6);
}

#[test]
fn leaving_out_idle_calls_changes_no_chance() {
    check(&IDLE_CALLS, 4);
}

#[test]
fn reductions_change_no_result_of_a_trial() {
    const SUBJECTS: [&str; 4] = [
        "if(T, 1, 0) + if(T, 2, 0)",
        "if(O, V, 0)",
        "if(C, 1, 0)",
        "L",
    ];
    let mut generator = Generator::new(5);
    for subject in SUBJECTS.iter().cycle().take(100) {
        let subject = expanded(subject, 1, &mut generator);
        let question = format!(
            "{subject} where n = d3, m = $n - d2, s = roll(4), t = roll(4), l = [$s, roll(3)]"
        );
        let plain = trial(&question).unreduced().unwrap();
        assert_eq!(
            chances(&trial(&question), true),
            chances(&plain, true),
            "{question}"
        );
    }
}
