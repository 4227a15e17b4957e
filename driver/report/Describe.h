#pragma once

#include "driver/report/Report.h"

namespace widthlint {

/// "file:line".
std::string placeOf(const Site& site);

/// The sentences of `describeDetails`, and the probe's verdict.
std::vector<std::string> detailsOf(const ReportedFinding& finding);

/// "NOLINT(width-alloc-size) suppresses nothing".
std::string describeUnused(const Notice& suppression);

/// The folder from which paths start for a code host. GitHub and GitLab take them from the top of
/// the checkout, wherever the job runs; outside their jobs it is the report's root.
std::string hostRoot(const Report& report);

/// One of the report's paths as seen from `folder`.
std::string pathFrom(const std::string& folder, const Report& report, const std::string& path);

}  // namespace widthlint
