#pragma once

// A row in the words of the entry point's caller.

#include "checks/limits/Row.h"
#include "checks/limits/SizeNames.h"
#include "checks/model/EntryLimit.h"

namespace widthlint::limits {

/// `spellings` has the names that the user gave, by input.
EntryLimit describeRow(Entry& entry, CallFamily& calls, const Row& row, const SizeNames& names,
                       const std::map<ValueId, std::string>& spellings);

}  // namespace widthlint::limits
