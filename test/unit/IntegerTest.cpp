#include <gtest/gtest.h>

#include "checks/model/Integer.h"

namespace widthlint {
namespace {

TEST(Integer, WrapsLikeTheMachine) {
  EXPECT_EQ(toString(kUInt32.wrap(powerOfTwo(32) + 1)), "1");
  EXPECT_EQ(toString(kInt32.wrap(powerOfTwo(31))), "-2147483648");
  EXPECT_EQ(toString(kUInt64.wrap(-1)), "18446744073709551615");
}

TEST(Integer, FollowsTheUsualArithmeticConversions) {
  EXPECT_EQ(commonType(kInt32, kUInt32), kUInt32);
  EXPECT_EQ(commonType(kUInt32, kInt64), kInt64);
  EXPECT_EQ(commonType(IntType{16, false}, IntType{8, false}), kInt32);
}

}  // namespace
}  // namespace widthlint
