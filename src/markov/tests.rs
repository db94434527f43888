//! The solver against the equations that it solves, and against known results.

use dashu_ratio::RBig;

use super::*;
use crate::base::error::ErrorKind;
use crate::base::number::ratio;
use crate::base::random::Generator;
use crate::base::work::Work;

/// Random edges with small weights. With `leak_weight`, every state leaks.
fn random_flow<S: Scalar>(seed: u64, states: usize, leak_weight: Option<u64>) -> Flow<S> {
    let mut generator = Generator::new(seed);
    let mut flow = Flow::new();
    for _ in 0..states {
        let edges: Vec<(usize, u64)> = (0..=generator.below(3))
            .map(|_| (generator.index(states), 1 + generator.below(5)))
            .collect();
        let weights = edges.iter().map(|&(_, weight)| weight).chain(leak_weight);
        let total = S::whole(weights.sum::<u64>());
        let chance = |weight: u64| S::whole(weight) / &total;
        let edges = edges.iter().map(|&(to, weight)| (to, chance(weight)));
        flow.push(edges, leak_weight.map(chance));
    }
    flow
}

fn from_first_state<S: Scalar>(flow: &Flow<S>) -> Vec<S> {
    let mut start = vec![S::default(); flow.states()];
    start[0] = S::one();
    start
}

/// `start`, and all that `amounts` pass on in one step.
fn stepped(flow: &Flow<RBig>, amounts: &[RBig], mut start: Vec<RBig>) -> Vec<RBig> {
    for (state, amount) in amounts.iter().enumerate() {
        for (to, chance) in flow.edges(state) {
            start[to] += amount * chance;
        }
    }
    start
}

fn visits<S: Scalar>(flow: &Flow<S>, budget: &mut Budget) -> crate::base::error::Result<Vec<S>> {
    FlowSolver::new(flow, budget, &Work::unwatched())?.visits(from_first_state(flow), budget)
}

fn long_run<S: Scalar>(flow: &Flow<S>) -> Vec<S> {
    let budget = &mut Budget::exact();
    let work = Work::unwatched();
    let solver = FlowSolver::new(flow, budget, &work).unwrap();
    solver.long_run(from_first_state(flow), budget).unwrap()
}

#[test]
fn visits_are_the_start_and_what_the_visits_pass_on() {
    for seed in 0..100 {
        let flow = random_flow::<RBig>(seed, 12, Some(1));
        let visits = visits(&flow, &mut Budget::exact()).unwrap();
        assert_eq!(stepped(&flow, &visits, from_first_state(&flow)), visits);
    }
}

#[test]
fn the_long_run_adds_up_to_one_and_is_unchanged_by_a_step() {
    for seed in 0..100 {
        let flow = random_flow::<RBig>(seed, 12, None);
        let shares = long_run(&flow);
        assert_eq!(<RBig as Scalar>::sum(&shares), RBig::ONE);
        assert_eq!(stepped(&flow, &shares, vec![RBig::ZERO; 12]), shares);
    }
}

#[test]
fn traps_share_the_long_run_by_the_chance_of_entering_them() {
    let mut flow = Flow::new();
    let quarters = |count: u8| ratio(count, 4u8);
    flow.push([(0, quarters(1)), (1, quarters(1)), (2, quarters(2))], None);
    flow.push([(1, RBig::ONE)], None);
    flow.push([(2, RBig::ONE)], None);

    let work = Work::unwatched();
    let solver = FlowSolver::new(&flow, &mut Budget::exact(), &work).unwrap();
    assert!(solver.trapped_state().is_some());
    assert_eq!(
        long_run(&flow),
        [RBig::ZERO, ratio(1u8, 3u8), ratio(2u8, 3u8)]
    );
}

#[test]
fn iteration_agrees_with_elimination() {
    let assert_close = |found: Vec<f64>, truth: Vec<f64>| {
        assert_eq!((found.len(), truth.len()), (30, 30));
        for (found, truth) in found.iter().zip(truth) {
            assert!((found - truth).abs() < 1e-10, "{found} against {truth}");
        }
    };

    let leaking = random_flow::<f64>(1, 30, Some(1));
    let iterated =
        iteration::visits(&leaking, from_first_state(&leaking), &Work::unwatched()).unwrap();
    assert_close(iterated, visits(&leaking, &mut Budget::estimate()).unwrap());

    let mut ring = Flow::new();
    for state in 0..30 {
        ring.push([((state + 1) % 30, 0.75), (state / 2, 0.25)], None);
    }
    assert_close(
        iteration::proportions(&ring, &Work::unwatched()).unwrap(),
        long_run(&ring),
    );
}

#[test]
fn a_slow_leak_is_summed_as_a_geometric_series() {
    const LEAK: f64 = 1e-3;
    let mut ring = Flow::new();
    for state in 0..30 {
        let edges = [((state + 1) % 30, 0.75 - LEAK), (state / 2, 0.25)];
        ring.push(edges, Some(LEAK));
    }

    let work = Work::unwatched();
    let iterated = iteration::visits(&ring, from_first_state(&ring), &work).unwrap();
    let eliminated = visits(&ring, &mut Budget::estimate()).unwrap();
    for (found, truth) in iterated.iter().zip(eliminated) {
        assert!(
            (found / truth - 1.0).abs() < 1e-10,
            "{found} against {truth}"
        );
    }
    // Sweeping until nothing is left would take ten times as much.
    assert!(work.spent() < 20_000, "{}", work.spent());
}

#[test]
fn a_slow_seepage_between_two_tangles_decides_their_shares() {
    const TANGLE: usize = 100;
    let mut flow = Flow::new();
    for (own, other, seepage) in [(0, TANGLE, 1e-16), (TANGLE, 0, 3e-16)] {
        for place in 0..TANGLE {
            let within = (own..own + TANGLE).map(|to| (to, (1.0 - seepage) / TANGLE as f64));
            flow.push(within.chain([(other + place, seepage)]), None);
        }
    }

    let budget = &mut Budget::estimate();
    let work = Work::unwatched();
    let solver = FlowSolver::new(&flow, budget, &work).unwrap();
    let shares = solver.long_run(from_first_state(&flow), budget);
    let first_share: f64 = shares.unwrap()[..TANGLE].iter().sum();
    assert!((first_share - 0.75).abs() < 1e-9, "{first_share}");
}

#[test]
fn an_exact_run_stops_once_its_numbers_show_that_it_cannot_finish() {
    fn pity<S: Scalar>() -> Flow<S> {
        let hit = S::one() / &S::whole(1_000_000_007u32);
        let mut flow = Flow::new();
        for state in 1..20_000 {
            flow.push([(state, S::one() - &hit)], Some(hit.clone()));
        }
        flow.push([], Some(S::one()));
        flow
    }

    let mut estimate = Budget::estimate();
    visits(&pity::<f64>(), &mut estimate).unwrap();
    let mut budget = estimate.for_exact_run().unwrap();
    let error = visits(&pity::<RBig>(), &mut budget).unwrap_err();

    assert_eq!(error.kind(), ErrorKind::TooLarge);
    assert!(!budget.is_spent());
}
