"""The mean of capabilities' means, and its variance when tasks of one cluster are alike.

The variance is Bell and McCaffrey's CR2, with their degrees of freedom. For a mean within strata both have closed
forms, so no matrix is inverted. Every function takes many series at once: a row each, with a column for each task and
NaN where a task has no value.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]


@dataclass(frozen=True)
class Layout:
    """Each task's capability and cluster, numbered from 0."""

    capabilities: Indices
    clusters: Indices

    def weights(self, values: Floats) -> Floats:
        """Weigh the tasks that have a value so that each capability counts the same, and all add up to 1."""
        known = ~np.isnan(values)
        sizes = known @ np.eye(self.capabilities.max() + 1)[self.capabilities]
        return ratio(known, sizes[:, self.capabilities] * np.count_nonzero(sizes, axis=1, keepdims=True))

    def mean(self, values: Floats) -> Floats:
        """Return each series' mean of capabilities' means; NaN if it has no value."""
        weights = self.weights(values)
        # Dividing by the weights' sum, which is 1 but for rounding, keeps a mean of ones exactly 1.
        return ratio((weights * np.nan_to_num(values)).sum(axis=1), weights.sum(axis=1), np.nan)

    def totals(self, values: Floats) -> Floats:
        """Add up values by series, cluster and capability."""
        shape = (len(values), self.clusters.max() + 1, self.capabilities.max() + 1)
        cells = np.ravel_multi_index((np.arange(len(values))[:, None], self.clusters, self.capabilities), shape)
        return np.bincount(cells.ravel(), values.ravel(), int(np.prod(shape))).astype(float).reshape(shape)


@dataclass(frozen=True)
class Means:
    """One entry for each series. With fewer than two clusters, `degrees_of_freedom` is NaN."""

    value: Floats
    variance: Floats
    degrees_of_freedom: Floats
    tasks: Indices
    clusters: Indices


def clustered_means(values: Floats, layout: Layout) -> Means:
    known = ~np.isnan(values)
    value = layout.mean(values)
    sizes, sums = layout.totals(known.astype(float)), layout.totals(np.nan_to_num(values))
    capability_sizes = sizes.sum(axis=1, keepdims=True)
    share = ratio(sizes, capability_sizes)
    weight = ratio(share, np.count_nonzero(capability_sizes, axis=2, keepdims=True))

    # A capability that lies in one cluster has no spread of its own. Measuring it against the overall mean errs wide.
    is_alone = share == 1
    centre = np.where(is_alone, value[:, None, None], ratio(sums.sum(axis=1, keepdims=True), capability_sizes))
    scale = ratio(weight, np.sqrt(1 - np.where(is_alone, weight, share)))
    scores = (scale * (ratio(sums, sizes) - centre)).sum(axis=2)

    # With independent tasks, the covariance of the scores is diag(own) - shared @ shared.T.
    own = ratio(scale**2, sizes).sum(axis=2)
    shared = np.where(is_alone, 0, ratio(scale, np.sqrt(capability_sizes)))
    diagonal = (shared**2).sum(axis=2)
    squares = (own * (own - 2 * diagonal)).sum(axis=1) + ((shared.transpose(0, 2, 1) @ shared) ** 2).sum(axis=(1, 2))
    freedom = ratio((own - diagonal).sum(axis=1) ** 2, squares)

    clusters = np.count_nonzero(sizes.sum(axis=2), axis=1)
    freedom = np.where(clusters > 1, np.minimum(freedom, clusters - 1), np.nan)
    return Means(value, (scores**2).sum(axis=1), freedom, known.sum(axis=1), clusters)


def ratio(above: NDArray[np.generic], below: NDArray[np.generic], otherwise: float = 0.0) -> Floats:
    """Divide, giving `otherwise` where `below` is 0."""
    result = np.full(np.broadcast_shapes(above.shape, below.shape), otherwise)
    np.divide(above, below, out=result, where=below != 0)
    return result
