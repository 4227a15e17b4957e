shapes:
  pitch: 2^17
