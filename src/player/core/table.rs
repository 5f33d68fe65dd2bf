//! Maps the small indices of a feature to a row of learned weights. Both the value network and the
//! policy lay out their weights in this way.

/// Describes a range of rows that is addressed like an array of up to four dimensions. A model's
/// tables follow one another in one list of rows, and a `Table` holds no weights itself.
#[derive(Clone, Copy)]
pub struct Table {
    pub first_row: usize,
    /// Gives the number of values that each index can take. An unused index has size 1.
    pub sizes: [usize; 4],
}

impl Table {
    pub const fn first(sizes: [usize; 4]) -> Table {
        Table { first_row: 0, sizes }
    }

    /// Returns a table of the given `sizes` whose rows start where this table's end.
    pub const fn then(&self, sizes: [usize; 4]) -> Table {
        Table { first_row: self.end(), sizes }
    }

    pub const fn rows(&self) -> usize {
        self.sizes[0] * self.sizes[1] * self.sizes[2] * self.sizes[3]
    }

    pub const fn end(&self) -> usize {
        self.first_row + self.rows()
    }

    /// Returns the row for `index`, which must be in range. The arithmetic is in `i16` so that
    /// callers' loops vectorise well.
    #[inline(always)]
    pub fn at(&self, index: [i16; 4]) -> i16 {
        let nest = |row: i16, axis: usize| row * self.sizes[axis] as i16 + index[axis];
        self.first_row as i16 + nest(nest(nest(index[0], 1), 2), 3)
    }

    /// Returns the row for `index`. An index that is too large is clamped to its last value.
    #[inline(always)]
    pub fn row(&self, index: [usize; 4]) -> usize {
        let nest = |row: usize, axis: usize| row * self.sizes[axis] + index[axis].min(self.sizes[axis] - 1);
        self.first_row + nest(nest(nest(nest(0, 0), 1), 2), 3)
    }

    /// Returns the indices of the table's `nth` row, counted from the table's own first row.
    pub fn indices(&self, mut nth: usize) -> [usize; 4] {
        let mut index = [0; 4];
        for axis in (0..4).rev() {
            index[axis] = nth % self.sizes[axis];
            nth /= self.sizes[axis];
        }
        index
    }
}
