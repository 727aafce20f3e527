package reach

import (
	"hash/maphash"
	"math/bits"
)

// maxUsers is how many users are told apart, in all the defects of an audit.
const maxUsers = 200_000

// A userIndex gives each user a number, so that a defect needs one bit for each.
type userIndex struct {
	seed    maphash.Seed
	numbers map[uint64]int
	// isOver says that there were too many. Which of them have a number then depends on their order.
	isOver bool
}

func newUserIndex() *userIndex {
	return &userIndex{seed: maphash.MakeSeed(), numbers: map[uint64]int{}}
}

// A userSet has a bit for each number of an index.
type userSet struct {
	index *userIndex
	words []uint64
}

func (s *userSet) add(user string) {
	if user == "" || s.index.isOver {
		return
	}
	key := maphash.String(s.index.seed, user)
	number, isKnown := s.index.numbers[key]
	if !isKnown {
		number = len(s.index.numbers)
		s.index.numbers[key] = number
		s.index.isOver = number >= maxUsers
	}
	for number/64 >= len(s.words) {
		s.words = append(s.words, 0)
	}
	s.words[number/64] |= 1 << (number % 64)
}

// count returns 0 if the index had too many users.
func (s *userSet) count() (n int) {
	if s.index.isOver {
		return 0
	}
	for _, word := range s.words {
		n += bits.OnesCount64(word)
	}
	return n
}
