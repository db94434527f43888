//! Every way of dealing a bag, against the plain algorithm.

use super::*;
use crate::base::names::Item;
use crate::base::random::Generator;

/// A pool of `A`, `B`, ... with these copies.
pub fn pool(copies: &[u64]) -> Pool {
    let mut builder = PoolBuilder::default();
    for (name, &copies) in ('A'..).zip(copies) {
        builder.add(&name.to_string(), copies).unwrap();
    }
    builder.build().unwrap()
}

fn pools() -> Vec<Pool> {
    let sizes: [&[u64]; 10] = [
        &[1],
        &[1, 1],
        &[1; 7],
        &[3, 0, 4],
        &[2; 7],
        &[1; 19],
        &[1; 52],
        &[2; 128],
        &[1, 256],
        &[40_000, 30_000],
    ];
    sizes.map(pool).into()
}

#[test]
fn every_bag_holds_the_whole_pool() {
    for pool in pools() {
        let size = pool.size() as usize;
        let mut game = pool.dealer(Generator::new(1)).pieces(size * 3);
        for bag in game.chunks_mut(size) {
            bag.sort();
            assert!(bag.iter().copied().eq(pool.pieces()));
        }
    }
}

#[test]
fn fast_paths_deal_what_the_traced_algorithm_does_however_the_game_is_cut() {
    for pool in pools() {
        let draws = pool.trace(Generator::new(2), 30_000);
        let traced: Vec<Item> = draws.iter().map(|draw| draw.piece).collect();
        let letters: Vec<u8> = (0..=255).rev().collect();
        let mut dealer = pool.dealer(Generator::new(2));
        let mut dealt = Vec::new();
        for length in [3, 0, 9_000, 1, 40, 5_956] {
            dealt.extend(dealer.pieces(length));
            let mut spelled = vec![0; length];
            dealer = dealer.clone();
            dealer.deal_letters(&letters, &mut spelled);
            dealt.extend(spelled.iter().map(|&letter| Item(255 - u32::from(letter))));
        }
        assert!(dealt == traced, "{:?}", pool.copies());
    }
}

#[test]
fn bags_of_every_size_up_to_70_are_dealt_as_they_are_traced() {
    for size in 1..=70 {
        let mut pool = PoolBuilder::default();
        for number in 0..size {
            pool.add(&number.to_string(), 1).unwrap();
        }
        let pool = pool.build().unwrap();
        let traced = pool.trace(Generator::new(3), 5_000);
        let dealt = pool.dealer(Generator::new(3)).pieces(5_000);

        assert_eq!(dealt.len(), 5_000);
        assert!(traced.iter().map(|draw| draw.piece).eq(dealt), "{size}");
    }
}
