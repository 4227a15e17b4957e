using Pitch = long long;  // Nearer to configured.cu, but not in its include-dirs.
