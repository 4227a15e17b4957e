#pragma once

// Decides where a run may read: in the checkouts of its paths, and in what the user named on the
// command line. What a checkout says itself, by a link, a configuration or a compile database,
// allows nothing. The toolchain is added where it is found.

#include "driver/parse/Flags.h"
#include "driver/project/AnalyzeProject.h"

namespace widthlint {

/// Confines this process to the run's places.
void confineTo(const ProjectOptions& options);

/// Allows an absolute path that the user named, unless a checkout decides where it leads.
void trustNamed(const std::string& path);

/// Whether a link that git tracks is on the way along the absolute path.
bool passesTrackedLink(const std::string& path);

/// The folders and files that the flags name outside the project, and that may not be read.
std::set<std::string> untrustedAmong(const Flags& flags, const std::string& projectTop);

}  // namespace widthlint
