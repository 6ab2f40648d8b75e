//! How a map holds a run of its entries: by itself, or together with its clones.

use std::rc::Rc;

pub trait Run<T>: From<Vec<T>> {
    const LONGEST: usize;

    fn read(&self) -> &[T];
    fn write(&mut self) -> &mut Vec<T>;
}

impl<T> Run<T> for Vec<T> {
    const LONGEST: usize = 128;

    fn read(&self) -> &[T] {
        self
    }

    fn write(&mut self) -> &mut Self {
        self
    }
}

impl<T: Clone> Run<T> for Rc<Vec<T>> {
    /// Short, because the first change after a clone copies it.
    const LONGEST: usize = 32;

    fn read(&self) -> &[T] {
        self
    }

    fn write(&mut self) -> &mut Vec<T> {
        unshared(self)
    }
}

/// [`Rc::make_mut`] for what is seldom shared, with the copying kept out of the caller's way.
pub fn unshared<T: Clone>(shared: &mut Rc<T>) -> &mut T {
    #[cold]
    fn copy<T: Clone>(shared: &mut Rc<T>) {
        *shared = Rc::new(T::clone(shared));
    }
    if Rc::get_mut(shared).is_none() {
        copy(shared);
    }
    Rc::get_mut(shared).expect("a copy is not shared")
}
