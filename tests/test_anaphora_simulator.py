"""The simulator, against a plain loop and against what each kind of subnetwork promises."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from afford import AffordError
from afford.anaphora.network import NONE, Network
from afford.anaphora.simulation import Simulation
from afford.anaphora.units import LEAKY, WEIGHING, UnitType, strongest, total

seeds = st.integers(0, 2**32 - 1)


def random_network(seed, count=12):
    random, network = np.random.default_rng(seed), Network()
    units = network.add(count, decay=random.random(count), threshold=random.random(count) / 2)
    sources, targets, gates = random.choice(units, (3, 40))
    network.link(sources, targets, random.normal(0.3, 1, 40), gates=np.where(random.random(40) < 0.3, gates, NONE))
    network.regulate(units[:4], 0.5, 1.5)
    return network


def started(network, units, part=None):
    simulation = Simulation(network, part)
    simulation.activate(units)
    return simulation


def plain_step(network, potentials, outputs):
    inputs = [0.0] * len(network)
    for source, target, weight, _, gate in zip(*network.links.as_dict().values(), strict=True):
        inputs[target] += weight * outputs[source] * (1 if gate == NONE else outputs[gate])
    potentials = [
        min(1, max(0, potential * (1 - decay) + own))
        for potential, decay, own in zip(potentials, network.units["decay"], inputs, strict=True)
    ]
    outputs = [max(0, (own - low) / (1 - low)) for own, low in zip(potentials, network.units["threshold"], strict=True)]
    if pooled := sum(outputs[:4]):
        outputs[:4] = [min(1, own * min(1.5, max(0.5, pooled)) / pooled) for own in outputs[:4]]
    return potentials, outputs


@given(seeds)
def test_iterations_match_a_plain_loop_and_stay_bounded(seed):
    network = random_network(seed)
    simulation = started(network, [0, 5, 6])
    potentials = outputs = [float(unit in (0, 5, 6)) for unit in range(12)]
    for _ in range(6):
        simulation.step()
        potentials, outputs = plain_step(network, potentials, outputs)
        assert simulation.outputs(range(12)) == pytest.approx(outputs, abs=1e-9)
    assert 0 <= simulation.outputs(range(12)).min() <= simulation.summary().peak <= 1


@given(seeds, seeds)
def test_a_composed_part_runs_as_it_did_alone_and_the_rest_waits(first, second):
    whole, other = random_network(first), random_network(second)
    copied = whole.include(other)
    whole.link(0, copied, 5.0)
    alone, together = started(other, [1, 7]), started(whole, [0, *copied[[1, 7]]])
    together.run_only(copied)
    for simulation in (alone, together):
        simulation.step(5)
    assert together.outputs(copied) == pytest.approx(alone.outputs(range(12)))
    together.run_only(range(len(whole)))
    assert together.outputs([0]) == [1.0]


@given(st.lists(st.integers(10, 40), min_size=2, max_size=8, unique=True))
def test_the_strongest_input_takes_all(strengths):
    network = Network()
    source, pool = network.add(1), network.add(len(strengths), WEIGHING)
    network.link(source, pool, 1.0, site="enable")
    network.link(source, pool, np.array(strengths) / 10)
    network.winner_take_all(pool, 12.0, low=1.0)
    simulation = started(network, source)
    assert simulation.settle()
    assert simulation.outputs(pool)[np.argmax(strengths)] > 0.99
    assert simulation.summary(pool).entropy < 0.01


def test_inhibitory_links_silence_a_weaker_rival_in_its_own_group_only():
    network = Network()
    source, units = network.add(1), network.add(3, decay=0.2)
    network.link(source, units, [0.2, 0.15, 0.15])
    network.inhibit_rivals(units, 0.4, np.array([0, 0, 1]))
    simulation = started(network, source)
    assert simulation.settle(1e-6)
    assert simulation.outputs(units) == pytest.approx([1, 0, 0.75], abs=1e-4)


@pytest.mark.parametrize(("weight", "expected"), [(0.0, 0.0), (0.01, 1.0), (0.3, 1.5), (9.0, 2.0)])
def test_a_regulated_pool_neither_saturates_nor_fades(weight, expected):
    network = Network()
    source, pool = network.add(1), network.add(5, decay=1.0)
    network.link(source, pool, weight)
    network.regulate(pool, 1.0, 2.0)
    simulation = started(network, source)
    simulation.step()
    assert simulation.summary(pool).total == pytest.approx(expected)


def test_a_type_of_ones_own_with_two_site_functions():
    best_less_sum = UnitType(
        {"best": strongest, "veto": total},
        lambda state: state.sites["best"] - state.sites["veto"],
        lambda state: 2 * state.potential,
    )
    network = Network()
    sources, (first, second) = network.add(2, LEAKY), network.add(2, best_less_sum)
    network.link(sources[[0, 0, 1]], first, [0.4, 0.3, 0.2])
    network.link(sources, first, 0.05, site="veto")
    network.link(sources, second, 3.0)
    simulation = started(network, sources)
    simulation.step()
    assert simulation.outputs([first, second]) == pytest.approx([0.6, 1.0])
    with pytest.raises(AffordError, match="no such site"):
        network.link(first, sources, 1.0, site="veto")


def test_a_coalition_is_linked_active_and_not_falling():
    network = Network()
    held, other, fading = (network.add(count, decay=0.1) for count in (3, 2, 2))
    for units, weight in ((held, 0.2), (other, 0.2), (fading, 0.05)):
        network.link(units, np.roll(units, 1), weight)
    network.link(held[0], other[0], -0.01)
    simulation = started(network, range(7))
    simulation.step(3)
    assert simulation.outputs(fading).min() > 0.5
    assert [units.tolist() for units in simulation.coalitions()] == [held.tolist(), other.tolist()]


def test_an_oscillator_does_not_settle_until_it_is_cut():
    network = Network()
    units = network.add(2, decay=1.0)
    network.link(units, units[::-1], 1.0)
    assert not started(network, [0]).settle(limit=50)
    network.cut([1])
    assert started(network, [0]).settle(limit=50)
