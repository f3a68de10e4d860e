use std::cell::Cell;

const SMALL: usize = 128;
const LARGE: usize = 2048;

thread_local! {
    static SPARE: Cell<Vec<f64>> = const { Cell::new(Vec::new()) };
}

/// Lends `work` a slice of `length` zeros. Up to 2,048 are on the stack. More come from a buffer
/// that the thread keeps, so only its first such call allocates.
#[inline(always)]
pub fn with_scratch<T>(length: usize, work: impl FnOnce(&mut [f64]) -> T) -> T {
    let (mut small, mut large, mut spare);
    if length > LARGE {
        spare = SPARE.take();
        spare.clear();
        spare.resize(length, 0.0);
        let result = work(&mut spare);
        SPARE.set(spare);
        return result;
    }
    work(if length <= SMALL {
        small = [0.0; SMALL];
        &mut small[..length]
    } else {
        large = [0.0; LARGE];
        &mut large[..length]
    })
}
