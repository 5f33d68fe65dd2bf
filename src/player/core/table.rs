//! Blocks of learned rows, indexed by a few small numbers.

/// A block of rows with up to four indices. Blocks are laid end to end.
#[derive(Clone, Copy)]
pub struct Table {
    pub first_row: usize,
    /// How many values each index takes: 1 for an index that is not used.
    pub sizes: [usize; 4],
}

impl Table {
    pub const fn first(sizes: [usize; 4]) -> Table {
        Table { first_row: 0, sizes }
    }

    /// The table that follows this one.
    pub const fn then(&self, sizes: [usize; 4]) -> Table {
        Table { first_row: self.end(), sizes }
    }

    pub const fn rows(&self) -> usize {
        self.sizes[0] * self.sizes[1] * self.sizes[2] * self.sizes[3]
    }

    pub const fn end(&self) -> usize {
        self.first_row + self.rows()
    }

    /// The row for indices that are known to be in range, in lanes that vectorise.
    #[inline(always)]
    pub fn at(&self, index: [i16; 4]) -> i16 {
        let nest = |row: i16, axis: usize| row * self.sizes[axis] as i16 + index[axis];
        self.first_row as i16 + nest(nest(nest(index[0], 1), 2), 3)
    }

    /// The row for any indices: one past its size counts as the last.
    #[inline(always)]
    pub fn row(&self, index: [usize; 4]) -> usize {
        let nest = |row: usize, axis: usize| row * self.sizes[axis] + index[axis].min(self.sizes[axis] - 1);
        self.first_row + nest(nest(nest(nest(0, 0), 1), 2), 3)
    }

    /// The indices of the table's `nth` row.
    pub fn indices(&self, mut nth: usize) -> [usize; 4] {
        let mut index = [0; 4];
        for axis in (0..4).rev() {
            index[axis] = nth % self.sizes[axis];
            nth /= self.sizes[axis];
        }
        index
    }
}
