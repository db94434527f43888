//! Seeded random processes with cycles, against the best of all their fixed strategies.

use dashu_ratio::RBig;
use itertools::Itertools;

use super::{Amount, Edge, Node, NodeId, Process, Sense, Verdict};
use crate::base::number::ratio;
use crate::base::random::Generator;
use crate::base::work::Work;
use crate::markov::Scalar;

const NODES: usize = 9;

fn random_process(generator: &mut Generator) -> Process {
    let mut process = Process::default();
    for node in 0..NODES {
        let amount = process.amount(RBig::from(generator.index(6) as i64 - 1));
        let thirds = [1u8, 2].map(|thirds| process.amount(ratio(thirds, 3u8)));
        let (kind, chances) = match generator.index(12) {
            _ if node >= NODES - 2 => (Node::End(amount), vec![]),
            0 => (Node::Never, vec![]),
            1 | 2 => (Node::Gain(amount), vec![Amount::ONE]),
            3..=7 => (Node::Choice, vec![Amount::ONE; 2 + generator.index(2)]),
            _ => (Node::Chance, thirds.to_vec()),
        };
        let edge = |chance| Edge {
            to: generator.index(NODES) as NodeId,
            chance,
        };
        process.push(kind, chances.into_iter().map(edge).collect_vec());
    }
    process
}

/// The mean total from node 0 when these edges are followed, if that is sure to end.
fn played<'p>(process: &'p Process, followed: impl Fn(NodeId) -> &'p [Edge]) -> Option<f64> {
    let mut going = [0.0; NODES];
    going[0] = 1.0;
    let (mut total, mut ended) = (0.0, 0.0);
    let float = |amount| process.fraction(amount).float();
    for _ in 0..3_000 {
        for (node, chance) in (0..)
            .zip(std::mem::take(&mut going))
            .filter(|it| it.1 > 1e-15)
        {
            if let Node::Gain(amount) | Node::End(amount) = process.node(node) {
                total += chance * float(amount);
            }
            ended += chance * f64::from(matches!(process.node(node), Node::End(_)));
            followed(node)
                .iter()
                .for_each(|edge| going[edge.to as usize] += chance * float(edge.chance));
        }
    }
    (ended > 1.0 - 1e-9).then_some(total)
}

/// The totals of all the strategies that are sure to end.
fn totals(process: &Process) -> Vec<f64> {
    let options = |node| match process.node(node) {
        Node::Choice => process.edges(node).chunks(1).collect_vec(),
        _ => vec![process.edges(node)],
    };
    let strategies = (0..NODES as NodeId).map(options).multi_cartesian_product();
    strategies
        .filter_map(|edges| played(process, |node| edges[node as usize]))
        .collect()
}

#[test]
fn the_solution_is_the_best_fixed_strategy_and_plays_to_its_value() {
    let mut generator = Generator::new(23);
    let mut verdicts = [0; 3];
    for case in 0..150 {
        let process = random_process(&mut generator);
        let totals = totals(&process);
        for (sense, better) in [
            (Sense::Maximize, f64::max as fn(f64, f64) -> f64),
            (Sense::Minimize, f64::min),
        ] {
            let best = totals.iter().copied().reduce(better);
            match process.solve(0, sense, &Work::unwatched()).unwrap() {
                Verdict::Solved(solution) => {
                    let value = solution.value(0).unwrap().value();
                    let own = played(&process, |node| solution.followed(&process, node));
                    assert!(
                        solution.is_exact() && (value - best.unwrap()).abs() < 1e-6,
                        "case {case}"
                    );
                    assert!((value - own.unwrap()).abs() < 1e-6, "case {case}");
                    verdicts[0] += 1;
                }
                Verdict::MayNeverEnd => {
                    assert_eq!(best, None, "case {case}");
                    verdicts[1] += 1;
                }
                Verdict::Unbounded => {
                    assert!(
                        best.is_some() && gains_for_ever(&process, sense),
                        "case {case}"
                    );
                    verdicts[2] += 1;
                }
            }
        }
    }
    assert!(verdicts.iter().all(|&count| count >= 5), "{verdicts:?}");
}

/// Whether a player who may stop at any time can gain far more than any one amount.
fn gains_for_ever(process: &Process, sense: Sense) -> bool {
    let sign = if sense == Sense::Maximize { 1.0 } else { -1.0 };
    let float = |amount| process.fraction(amount).float();
    let mut values = [0.0; NODES];
    for _ in 0..20_000 {
        for node in 0..NODES {
            let onward = process.edges(node as NodeId).iter();
            let onward = onward.map(|edge| float(edge.chance) * values[edge.to as usize]);
            values[node] = match process.node(node as NodeId) {
                Node::Choice => onward.fold(0.0, f64::max),
                Node::Gain(amount) | Node::End(amount) => {
                    sign * float(amount) + onward.sum::<f64>()
                }
                Node::Chance | Node::Never => onward.sum(),
            };
        }
    }
    values[0] > 200.0
}
