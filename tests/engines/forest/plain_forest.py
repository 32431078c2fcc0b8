"""docs/algorithms/uvarpro.md in plain Python, with none of the engine's shortcuts."""

import math

import numpy as np


def seed_list(seed, count):
    seeds, state = [], seed % 714025
    for _ in range(count):
        state = (1366 * state + 150889) % 714025
        while (state := (1366 * state + 150889) % 714025) == 0:
            pass
        seeds.append(state)
    return seeds


class Stream:
    def __init__(self, seed):
        self.state = seed
        self.table = [self.step() for _ in range(40)][:7:-1]
        self.last = self.table[1]

    def step(self):
        self.state = 16807 * self.state % (2**31 - 1)
        return self.state

    def pick(self, size):
        slot = self.last >> 26
        self.last, self.table[slot] = self.table[slot], self.step()
        uniform = min(float(np.float32(self.last * (1 / (2**31 - 1)))), 1 - 2**-23)
        return math.ceil(uniform * size) - 1

    def take(self, pool):
        place = self.pick(len(pool))
        entry, pool[place] = pool[place], pool[-1]
        pool.pop()
        return entry

    def take_many(self, pool, count):
        pool = list(pool)
        return [self.take(pool) for _ in range(count)]


def moments(x):
    centred = x - np.cumsum(x, axis=0)[-1] / len(x)
    return centred, np.cumsum(centred * centred, axis=0)[-1] / len(x)


def first_clear_winner(scored):
    best = None
    for entry in scored:
        if best is None or entry[0] - best[0] > 1e-9:
            best = entry
    return best


def own_responses(stream, p, variable, ytry):
    columns, responses = list(range(p)), []
    columns[variable] = p - 1
    for r in range(ytry):
        place = stream.pick(p)
        responses.append(columns[place])
        columns[place] = columns[p - 2 - r]
    return responses


def scored_cuts(values, cuts, centred, variances):
    ordered = centred[np.argsort(values, kind="stable")]
    lefts = np.cumsum(ordered, axis=0)
    rights = np.cumsum([np.cumsum(centred, axis=0)[-1], *-ordered], axis=0)[1:]
    for cut in cuts:
        n_left = np.count_nonzero(values <= cut)
        left, right, n_right = lefts[n_left - 1], rights[n_left - 1], values.size - n_left
        terms = left * left / (n_left * variances) + right * right / (n_right * variances)
        yield np.cumsum(terms)[-1] / terms.size, cut


def best_split(x, method, settings, weights, allowed, stream):
    p, (centred, variances), found = x.shape[1], moments(x), []
    responses = range(p)
    if method == "auto" and settings.ytry < p:
        responses = stream.take_many(range(p), settings.ytry)
    if method == "auto" and not (variances[responses] > 1e-9).any():
        return None
    untried = sorted(allowed)
    for _ in range(min(settings.mtry, len(untried))):
        variable = stream.take(untried)
        cuts = np.unique(x[:, variable])[:-1]
        if not cuts.size:
            allowed.remove(variable)
            continue
        if method == "rnd":
            return variable, cuts[stream.pick(cuts.size)]
        if 0 < settings.nsplit < cuts.size:
            cuts = sorted(stream.take_many(cuts, settings.nsplit))
        if method == "unsupv":
            responses = own_responses(stream, p, variable, settings.ytry)
        if live := [j for j in responses if variances[j] > 1e-9]:
            scored = scored_cuts(x[:, variable], cuts, centred[:, live], variances[live])
            score, cut = first_clear_winner(scored)
            found.append((score * weights[variable], variable, cut))
    return first_clear_winner(found)[1:] if found else None


def plain_tree(x, method, settings, weights, dummy, sample, split_seed):
    """(id, size, variable, cut) for each node in pre-order. A leaf has -1 and NaN."""
    stream, nodes, leaves = Stream(split_seed), [], 1
    pending = [(np.array(sample), set(range(x.shape[1])), 0, 1)]
    while pending:
        rows, allowed, depth, node_id = pending.pop()
        searched = rows.size >= 2 * settings.nodesize and not 0 <= settings.nodedepth <= depth
        searched = searched and (method != "rnd" or moments(dummy[rows])[1] > 1e-9)
        split = searched and best_split(x[rows], method, settings, weights, allowed, stream)
        nodes.append((node_id, rows.size, *(split or (-1, np.nan))))
        if split:
            left, leaves = x[rows, split[0]] <= split[1], leaves + 1
            pending.append((rows[~left], set(allowed), depth + 1, leaves))
            pending.append((rows[left], set(allowed), depth + 1, node_id))
    return nodes


def plain_sample(n, settings, seed):
    stream = Stream(seed)
    if settings.replace:
        return [stream.pick(n) for _ in range(settings.sampsize)]
    return stream.take_many(range(n), settings.sampsize)
