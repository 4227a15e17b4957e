# PaddlePaddle.
version: 1
functions:
  - {name: .dims, size: dimension}
  - {name: common::product, size: count}
  - {name: PD_CHECK, ensures: $0}
  - {name: PADDLE_ENFORCE, ensures: $0}
  - {name: PADDLE_ENFORCE_LE_INT_MAX, ensures: $0 <= INT_MAX}
  - {name: PADDLE_ENFORCE_EQ, ensures: $0 == $1}
  - {name: PADDLE_ENFORCE_NE, ensures: "$0 != $1"}
  - {name: PADDLE_ENFORCE_LT, ensures: $0 < $1}
  - {name: PADDLE_ENFORCE_LE, ensures: $0 <= $1}
  - {name: PADDLE_ENFORCE_GT, ensures: "$0 > $1"}
  - {name: PADDLE_ENFORCE_GE, ensures: "$0 >= $1"}
