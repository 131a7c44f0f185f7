"""Running a network, or one part of it. All units update together, each from its own inputs alone."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array

from afford.anaphora.network import NONE, Network
from afford.anaphora.units import ONE, TINY, ZERO, Indexes, Reals, State, total


@dataclass(frozen=True)
class Summary:
    """Indices of a set of units. `change` is the largest in the last iteration; `entropy` is in bits."""

    total: float
    peak: float
    active: int
    entropy: float
    change: float


class Simulation:
    """Starts at rest. Later changes to the network are not followed."""

    def __init__(self, network: Network, part: ArrayLike | None = None) -> None:
        self._network = network
        self._kept = np.zeros((2, len(network)))  # the potentials and outputs of units that are not running
        self._units: Indexes = np.zeros(0, np.intp)
        self._potentials = self._outputs = np.zeros(0)
        self.iterations = 0
        self.run_only(np.arange(len(network)) if part is None else part)

    def run_only(self, part: ArrayLike) -> None:
        """From now on, run these units. The rest keep their state, and are neither heard nor updated."""
        self._kept[:, self._units] = self._potentials, self._outputs
        table, pools = self._network.units, self._network.pools
        units = np.asarray(part, np.intp)
        self._units = units = units[np.argsort(table["type"][units], kind="stable")]
        self._places = np.full(len(self._network) + 1, NONE)
        self._places[units] = np.arange(len(units))
        self._potentials = self._kept[0, units]
        self._connect(*self._lay_out_sites())
        self._outputs[:] = self._kept[1, units]
        self._before = self._outputs.copy()
        used, self._pools = np.unique(table["pool"][units], return_inverse=True)
        self._low, self._high = np.append(pools["low"], 0.0)[used], np.append(pools["high"], np.inf)[used]

    def _lay_out_sites(self) -> tuple[Indexes, Indexes]:
        """One row for each site of each unit. Returns each unit's first row, and the step to its next."""
        table, types = self._network.units, self._network.types
        counts = np.bincount(table["type"][self._units], minlength=len(types)).tolist()
        self._sites = np.zeros(sum(count * len(kind.sites) for kind, count in zip(types, counts, strict=True)))
        self._functions = list(dict.fromkeys([total, *(own for kind in types for own in kind.sites.values())]))
        self._row_functions = np.zeros(len(self._sites), np.intp)
        self._drive = np.zeros(len(self._units))
        retention, threshold = 1.0 - table["decay"][self._units], table["threshold"][self._units]
        self._groups, first_rows = [], np.zeros(len(self._units), np.intp)
        place = row = 0
        for kind, count in zip(types, counts, strict=True):
            own, sites = slice(place, place + count), {}
            first_rows[own] = np.arange(row, row + count)
            for name, function in kind.sites.items():
                sites[name] = self._sites[row : row + count]
                self._row_functions[row : row + count] = self._functions.index(function)
                row += count
            if count:
                state = State(self._potentials[own], retention[own], threshold[own], sites)
                self._groups.append((kind, state, self._drive[own]))
            place += count
        return first_rows, np.repeat(counts, counts)

    def _connect(self, first_rows: Indexes, steps: Indexes) -> None:
        """The signals are every output, then the product that each conjunctive link carries."""
        links, count = self._network.links, len(self._units)
        running = self._places != NONE
        running[NONE] = True
        chosen = np.flatnonzero(running[links["target"]])
        chosen = chosen[running[links["source"][chosen]] & running[links["gate"][chosen]]]
        sources, targets, gates = (self._places[links[name][chosen]] for name in ("source", "target", "gate"))
        gated = np.flatnonzero(gates != NONE)
        self._factors = sources[gated], gates[gated]
        sources[gated] = np.arange(count, count + len(gated))
        self._signals = np.zeros(count + len(gated))
        self._outputs, self._products = self._signals[:count], self._signals[count:]
        rows, weights = first_rows[targets] + steps[targets] * links["site"][chosen], links["weight"][chosen]
        self._matrices = []
        for number, function in enumerate(self._functions):
            # Not from coordinates, which would add up two links that join the same units.
            own = np.flatnonzero(self._row_functions[rows] == number)
            own = own[np.argsort(rows[own], kind="stable")]
            bounds = np.append(0, np.bincount(rows[own], minlength=len(self._sites)).cumsum())
            matrix = csr_array((weights[own], sources[own], bounds), (len(self._sites), len(self._signals)))
            self._matrices.append((function, matrix))

    def activate(self, units: ArrayLike, level: float = 1.0) -> None:
        """Input from outside, to running units."""
        places = self._places[units]  # type: ignore[index]
        self._potentials[places] = self._outputs[places] = level

    def step(self, iterations: int = 1) -> None:
        outputs, drive, (sources, gates) = self._outputs, self._drive, self._factors
        (first_function, first_matrix), *others = self._matrices
        for left in range(iterations, 0, -1):
            if left == 1:
                self._before = outputs.copy()
            np.multiply(outputs[sources], outputs[gates], self._products)
            self._sites[:] = first_function(first_matrix, self._signals)
            for function, matrix in others:
                self._sites += function(matrix, self._signals)
            for kind, state, own in self._groups:
                state.potential[:] = kind.potential(state)
                np.maximum(kind.output(state), ZERO, out=own)
            totals = np.bincount(self._pools, drive) + TINY
            gains = np.minimum(np.maximum(totals, self._low), self._high) / totals
            np.minimum(drive * gains[self._pools], ONE, out=outputs)
        self.iterations += iterations

    def settle(self, tolerance: float = 1e-4, limit: int = 1000) -> bool:
        """Iterate until no output or potential moves by more than `tolerance`. False if `limit` comes first."""
        for _ in range(limit):
            potentials = self._potentials.copy()
            self.step()
            if max(self.summary().change, np.abs(self._potentials - potentials).max(initial=0)) <= tolerance:
                return True
        return False

    def outputs(self, units: ArrayLike) -> Reals:
        """0 for a unit that is not running."""
        places = self._places[np.asarray(units, np.intp)]
        return np.where(places == NONE, 0.0, self._outputs[places]) if len(self._units) else np.zeros(places.shape)

    def summary(self, units: ArrayLike | None = None) -> Summary:
        places = np.arange(len(self._units)) if units is None else self._places[np.asarray(units, np.intp)]
        outputs, before = (values[places[places != NONE]] for values in (self._outputs, self._before))
        shares = outputs[outputs > 0] / outputs.sum()
        entropy, change = -shares @ np.log2(shares), np.abs(outputs - before).max(initial=0)
        return Summary(float(outputs.sum()), float(outputs.max(initial=0)), len(shares), float(entropy), float(change))

    def coalitions(self, threshold: float = 0.5, tolerance: float = 1e-3) -> list[Indexes]:
        """Stable coalitions, largest first: units above threshold and not falling, joined by excitatory links."""
        from scipy.sparse.csgraph import connected_components

        stable = np.zeros(len(self._network), bool)
        stable[self._units] = (self._outputs > threshold) & (self._outputs >= self._before - tolerance)
        links = self._network.links
        joined = stable[links["source"]] & stable[links["target"]] & (links["weight"] > 0)
        joined &= (links["gate"] == NONE) | stable[links["gate"]]
        ends = links["source"][joined], links["target"][joined]
        _, labels = connected_components(csr_array((np.ones(joined.sum()), ends), (len(stable),) * 2), directed=False)
        members = [np.flatnonzero(stable & (labels == label)) for label in np.unique(labels[stable])]
        return sorted((units for units in members if len(units) > 1), key=len, reverse=True)
