using Pitch = int;
