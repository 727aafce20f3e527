package jsonscan

// A Cursor descends through JSON that has been scanned before. Unlike Members and
// Elements at each level, it passes over every byte only once.
type Cursor struct {
	Text []byte
	// At is the offset of the value that the cursor is at.
	At int
}

// Take returns the value, and moves past it.
func (c *Cursor) Take() []byte {
	start := c.At
	switch {
	case is(c.Text, start, '"'):
		c.At, _ = text(c.Text, start+1)
	case is(c.Text, start, '['):
		c.At = afterArray(c.Text, start)
	default:
		c.At, _ = Value(c.Text, start)
	}
	return c.Text[start:c.At]
}

// afterArray returns the end of the array at data[i]. The array is known to be valid, so only its brackets and
// strings matter.
func afterArray(data []byte, i int) int {
	for depth := 0; i < len(data); i++ {
		switch data[i] {
		case '"':
			i = plain(data, i+1)
			if !is(data, i, '"') {
				end, _ := text(data, i)
				i = end - 1
			}
		case '[':
			depth++
		case ']':
			depth--
			if depth == 0 {
				return i + 1
			}
		}
	}
	return len(data)
}

// Members moves past a value. If it is an object, visit is called with the cursor at the value of
// each member, and either moves past that or leaves the cursor alone.
func (c *Cursor) Members(visit func(key []byte)) {
	if !is(c.Text, c.At, '{') {
		c.Take()
		return
	}
	for c.At = Space(c.Text, c.At+1); is(c.Text, c.At, '"'); {
		key := c.Take()
		c.At = Space(c.Text, Space(c.Text, c.At)+1)
		start := c.At
		visit(key[1 : len(key)-1])
		c.next(start)
	}
	c.At++
}

// Elements is Members for an array.
func (c *Cursor) Elements(visit func()) {
	if !is(c.Text, c.At, '[') {
		c.Take()
		return
	}
	for c.At = Space(c.Text, c.At+1); c.At < len(c.Text) && c.Text[c.At] != ']'; {
		start := c.At
		visit()
		c.next(start)
	}
	c.At++
}

// next moves past the value at start, unless a visitor has, and past the comma after it.
func (c *Cursor) next(start int) {
	if c.At == start {
		c.Take()
	}
	c.At = Space(c.Text, c.At)
	if is(c.Text, c.At, ',') {
		c.At = Space(c.Text, c.At+1)
	}
}

// Skip moves past a literal text, and reports whether it was there.
func (c *Cursor) Skip(literal string) bool {
	end := c.At + len(literal)
	if end > len(c.Text) || string(c.Text[c.At:end]) != literal {
		return false
	}
	c.At = end
	return true
}
