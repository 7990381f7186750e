"""Linear programs by columns, solved by HiGHS."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from shapefit._types import Floats, Ints

Doubles: TypeAlias = NDArray[np.float64]


_OPTIONS: dict[str, bool | int | str] = {
    "output_flag": False,
    "presolve": "off",
    "solver": "simplex",
    "parallel": "off",
    # The programs are well scaled and their rows sparse. These save a sixth of the time.
    "simplex_scale_strategy": 0,
    "simplex_price_strategy": 1,
}


@dataclass(frozen=True)
class Columns:
    """Variables with their costs, bounds and sparse coefficients."""

    costs: Doubles
    lower: Doubles
    upper: Doubles
    counts: Ints  # of each one's coefficients
    rows: Ints
    values: Doubles

    @classmethod
    def of(
        cls, rows: Ints, values: Floats, costs: Floats | float, lower: float, upper: float
    ) -> "Columns":
        """``values`` is ``(columns, k)``; the rest are broadcast to it. Zeros are left out."""
        used = abs(values) > 1e-8
        zeros = np.zeros(len(values))
        rows = np.broadcast_to(rows, values.shape)
        return cls(
            zeros + costs,
            zeros + lower,
            zeros + upper,
            used.sum(1),
            rows[used],
            values[used].astype(float),
        )

    @classmethod
    def join(cls, groups: Sequence["Columns"]) -> "Columns":
        fields = zip(*(vars(group).values() for group in groups), strict=True)
        return cls(*map(np.concatenate, fields))


class Solver:
    """One fit's programs, and a tally of the work. Not for sharing between threads."""

    def __init__(self) -> None:
        import highspy

        self._highspy = highspy
        self._highs = highspy.Highs()  # type: ignore[no-untyped-call]
        for option, value in _OPTIONS.items():
            self._check(self._highs.setOptionValue(option, value), f"set {option}")
        self.programs = 0
        self.iterations = 0
        self.seconds = 0.0

    def _check(self, status: object, action: str) -> None:
        if status != self._highspy.HighsStatus.kOk:
            raise RuntimeError(f"HiGHS could not {action}: {status}")

    def load(self, columns: Columns, row_lower: Doubles, row_upper: Doubles) -> None:
        count = len(columns.costs)
        starts = np.concatenate([[0], np.cumsum(columns.counts)])
        # highspy reads these arrays without checking their lengths.
        assert count == len(columns.lower) == len(columns.upper) == len(columns.counts)
        assert starts[-1] == len(columns.rows) == len(columns.values)
        assert len(row_lower) == len(row_upper)
        status = self._highs.passModel(
            count,
            len(row_lower),
            len(columns.values),
            int(self._highspy.MatrixFormat.kColwise),
            int(self._highspy.ObjSense.kMinimize),
            0.0,
            columns.costs,
            columns.lower,
            columns.upper,
            row_lower,
            row_upper,
            starts.astype(np.int32),
            columns.rows.astype(np.int32),
            columns.values,
            np.zeros(count, np.int32),
        )
        self._check(status, "load the program")

    def start_from(self, columns: Columns, basic: Ints, tight_rows: Ints) -> None:
        """Start with the variables ``basic`` in the basis, in place of as many rows' slacks."""
        kinds = self._highspy.HighsBasisStatus
        statuses = np.array([kinds.kLower, kinds.kZero, kinds.kBasic], dtype=object)
        of_columns = np.isinf(columns.lower).astype(int)
        of_columns[basic] = 2
        of_rows = np.full(self._highs.getNumRow(), 2)
        of_rows[tight_rows] = 0
        basis = self._highspy.HighsBasis()
        basis.col_status = statuses[of_columns].tolist()
        basis.row_status = statuses[of_rows].tolist()
        basis.alien = False
        self._check(self._highs.setBasis(basis), "take the starting basis")

    def set_upper(self, column: int, upper: float) -> None:
        """Bound a variable by 0 and ``upper``. The next solution starts from the last basis."""
        self._check(self._highs.changeColBounds(column, 0.0, upper), "change a bound")

    def _run(self) -> object:
        """HiGHS keeps a pool for each calling thread, and refuses to run with another size.
        So we accept a pool of the caller's, and leave none of ours.
        """
        has_pool = self._highs.getThreadSchedulerNumThreads() > 0
        self._check(self._highs.setOptionValue("threads", 0 if has_pool else 1), "set threads")
        try:
            return self._highs.run()
        finally:
            if not has_pool:
                self._highs.resetThreadScheduler(False)

    def solve(self) -> tuple[float, Floats]:
        """The optimum and the variables' values. Our programs are always feasible and bounded."""
        began = time.perf_counter()
        self._check(self._run(), "solve the program")
        self.seconds += time.perf_counter() - began
        status = self._highs.getModelStatus()
        if status != self._highspy.HighsModelStatus.kOptimal:
            raise RuntimeError(f"HiGHS found no optimum: {self._highs.modelStatusToString(status)}")
        self.programs += 1
        self.iterations += int(self._highs.getInfoValue("simplex_iteration_count")[1])
        values = self._highs.getSolution().col_value
        return self._highs.getObjectiveValue(), np.fromiter(values, float, len(values))
