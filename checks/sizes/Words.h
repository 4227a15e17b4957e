#pragma once

#include "checks/sizes/Names.h"

namespace widthlint {

/// The first line of words.txt that the identifier matches, or null.
const WordFacts* factsOfWords(std::string_view identifier);

/// Whether a buffer of this name holds a model's parameters.
bool namesWeights(std::string_view buffer);

}  // namespace widthlint
