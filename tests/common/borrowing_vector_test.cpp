#include "common/system/borrowing_vector.hpp"

#include <gtest/gtest.h>

namespace seedjudge {
namespace {

using Numbers = BorrowingVector<int>;

TEST(BorrowingVector, SharesBorrowedItemsUntilTheyAreChanged) {
  const std::vector lent{1, 2, 3};
  const Numbers borrowed = Numbers::borrowing(borrow(lent));
  Numbers copy = borrowed;
  EXPECT_EQ(std::as_const(copy).data(), lent.data());

  copy[0] = 7;
  copy.push_back(4);
  EXPECT_EQ(copy, (Numbers{7, 2, 3, 4}));
  EXPECT_EQ(borrowed.data(), lent.data());
  EXPECT_EQ(lent, (std::vector{1, 2, 3}));
}

TEST(BorrowingVector, InsertsIntoBorrowedItems) {
  const std::vector lent{1, 4};
  Numbers numbers = Numbers::borrowing(borrow(lent));
  numbers.insert(lent.data() + 1, {2, 3});
  EXPECT_EQ(numbers, (Numbers{1, 2, 3, 4}));
}

TEST(BorrowingVector, KeepsTheOwnerAlive) {
  auto lent = std::make_shared<std::vector<int>>(3, 5);
  Numbers numbers = Numbers::borrowing(borrow(*lent, lent));
  EXPECT_EQ(lent.use_count(), 2);
  numbers = {};
  EXPECT_EQ(lent.use_count(), 1);
}

TEST(BorrowingVector, CopiesOwnedItems) {
  const Numbers original{1, 2};
  Numbers copy = original;
  copy[1] = 3;
  EXPECT_EQ(original, (Numbers{1, 2}));
  EXPECT_EQ(copy, (Numbers{1, 3}));
}

TEST(BorrowingVector, ReadsAsAVectorThatLastsAsLongAsItself) {
  const std::vector lent{1, 2};
  for (const Numbers& numbers : {Numbers{lent}, Numbers::borrowing(borrow(lent))}) {
    const std::vector<int>& first = numbers;
    const std::vector<int>& second = numbers;
    EXPECT_EQ(first, lent);
    EXPECT_EQ(&first, &second);
  }
}

}  // namespace
}  // namespace seedjudge
