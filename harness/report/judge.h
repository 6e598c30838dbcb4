// Which differences between the entries of a matchup are real.
#pragma once

#include "report/model.h"

// A strategy that passed next to everything on to its base allocator; its figures are the base's.
bool judge_idle(const Entry *entry);
// Whether it may be named as better than the baseline.
bool judge_is_rival(const Matchup *matchup, const Entry *entry);

// Their intervals are apart, and their medians differ by more than a tie.
bool judge_faster(const Entry *entry, const Entry *other);
// Its peak footprint is less by an amount that matters, and not because of start-up memory.
bool judge_smaller(const Entry *entry, const Entry *other);
// No other entry is clearly better in time or in memory while as good in the other.
bool judge_best_tradeoff(const Matchup *matchup, const Entry *entry);

// "1.52× faster", "tie", "baseline", or the status of an entry that is not ok. The caller frees it.
char *judge_verdict_text(const Entry *entry);
