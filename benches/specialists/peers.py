"""The benchmark's questions, as the specialists' tools are asked them.

`python peers.py NAME` prints the seconds that one answer took, without the imports, and the answer.
"""

import random
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import icepool
import stormpy
from GGanalysis import DualPityModel
from scipy.stats import binom

BANNER = Path(__file__).with_name("banner.prism")
STONE = Path(__file__).with_name("stone.prism")


def storm_exactly(model: Path, formula: str) -> float:
    """Parses a model, builds it in fractions, and checks a formula in its first state."""
    program = stormpy.parse_prism_program(str(model))
    properties = stormpy.parse_properties(formula, program)
    chain = stormpy.build_model[stormpy.Rational](program, properties)
    result = stormpy.model_checking(chain, properties[0])
    return float(result[chain.initial_states[0]])


def banner_mean() -> float:
    return storm_exactly(BANNER, 'R{"pulls"}=? [F featured = 7]')


def banner_within() -> float:
    return storm_exactly(BANNER, "P=? [F<=600 featured = 7]")


def banner_mean_in_floats() -> float:
    hits = [min(1, 0.006 + 0.06 * max(0, pull - 73)) for pull in range(1, 91)]
    return float(DualPityModel([0, *hits], [0, 0.5, 1])(item_num=7).exp)


def stone() -> float:
    """Builds the decision process in floats, and finds the best chance."""
    program = stormpy.parse_prism_program(str(STONE))
    properties = stormpy.parse_properties('Pmax=? [F "good"]', program)
    process = stormpy.build_model(program, properties)
    result = stormpy.model_checking(process, properties[0])
    return float(result[process.initial_states[0]])


def naive_shuffle_model() -> str:
    """Seven swaps, each of one place with any place. The piece I is number 1."""
    places = range(7)
    lines = ["dtmc", "module naive", "step : [0..7] init 0;"]
    lines += [f"p{place} : [0..6] init {place};" for place in places]
    for place in places:
        swaps = [
            f"& (p{place}' = p{other}) & (p{other}' = p{place})" if other != place else ""
            for other in places
        ]
        outcomes = " + ".join(f"1/7 : (step' = {place + 1}) {swap}" for swap in swaps)
        lines.append(f"[] step = {place} -> {outcomes};")
    return "\n".join([*lines, "[] step = 7 -> true;", "endmodule"])


def naive_shuffle() -> float:
    with tempfile.TemporaryDirectory() as folder:
        model = Path(folder, "naive.prism")
        model.write_text(naive_shuffle_model())
        return storm_exactly(model, "P=? [F step = 7 & p0 = 1]")


def is_good_hand(hand: tuple[str, ...]) -> bool:
    lands = hand.count("land")
    return 5 <= lands <= 7 and hand.count("ramp") >= 2 and "cantrip" in hand and "removal" in hand


def four_conditions() -> float:
    deck = icepool.Deck({"land": 37, "ramp": 10, "cantrip": 10, "removal": 8, "other": 34})
    return float(deck.deal(15).expand().map(is_good_hand, star=False).probability(True))


def shared_birthday(people: int, sharing: int) -> float:
    return float(icepool.d(365).pool(people).largest_count().probability(">=", sharing))


def many_dice() -> float:
    return float((200 @ icepool.d6).probability(">=", 750))


def many_hits() -> float:
    return float(binom.sf(8_999, 896_000, 0.01))


def banner_tally() -> float:
    """The share of three million pulls that are featured."""
    chance = random.random
    pulls = featured = standard = other = 0
    owed = False
    for _ in range(3_000_000):
        pulls += 1
        if chance() < 0.006 + 0.06 * max(0, pulls - 73):
            pulls = 0
            if owed or chance() < 0.5:
                owed = False
                featured += 1
            else:
                owed = True
                standard += 1
        else:
            other += 1
    return featured / (featured + standard + other)


QUESTIONS: dict[str, Callable[[], float]] = {
    "banner-mean": banner_mean,
    "banner-mean-in-floats": banner_mean_in_floats,
    "banner-within": banner_within,
    "naive-shuffle": naive_shuffle,
    "stone": stone,
    "four-conditions": four_conditions,
    "birthday": lambda: shared_birthday(people=23, sharing=2),
    "triple-birthday": lambda: shared_birthday(people=88, sharing=3),
    "many-dice": many_dice,
    "many-hits": many_hits,
    "keep-half": lambda: float(icepool.d20.highest(100, 50).mean()),
    "roll-and-keep": lambda: float(icepool.d10.explode(depth=11).highest(10, 5).mean()),
    "eighth-best-score": lambda: float(icepool.d6.highest(4, 3).pool(24)[-8].mean()),
    "banner-tally": banner_tally,
}


def main() -> None:
    question = QUESTIONS[sys.argv[1]]
    start = time.perf_counter()
    answer = question()
    print(time.perf_counter() - start, answer)


if __name__ == "__main__":
    main()
