//! Version 1 of seedjudge.h, restated in Rust for a solver on the host.
#![allow(dead_code)]

use std::ffi::{c_void, CStr, CString};
use std::os::raw::c_char;

/// A type of an array's elements, with its number in seedjudge.h.
pub trait Element: Copy {
    const TYPE: u32;
}
macro_rules! elements {
    ($($name:ty = $number:expr),*) => { $(impl Element for $name { const TYPE: u32 = $number; })* };
}
elements!(u8 = 0, i32 = 1, u32 = 2, i64 = 3, u64 = 4, f32 = 5, f64 = 6);

#[repr(C)]
struct Named<T> {
    name: *const c_char,
    value: T,
}

#[repr(C)]
struct Array {
    data: *const c_void,
    size: u64,
    element_type: u32,
}

#[repr(C)]
struct List<T> {
    items: *const Named<T>,
    count: u64,
}

impl<T> List<T> {
    fn find(&self, name: &str) -> &T {
        let items = (0..self.count as usize).map(|i| unsafe { &*self.items.add(i) });
        let mut named = items.filter(|item| unsafe { CStr::from_ptr(item.name) }.to_bytes() == name.as_bytes());
        &named.next().unwrap_or_else(|| panic!("this call has nothing named '{name}'")).value
    }
}

#[repr(C)]
pub struct Call {
    arrays: List<Array>,
    parameters: List<i64>,
    settings: List<*const c_char>,
    pub seed: u64,
    /// In seconds from the start of the call, or 0 if there is none.
    pub time_limit: f64,
    pub threads: u32,
    memory: u32,
    stream: *mut c_void,
    allocate: unsafe extern "C" fn(&Call, *const c_char, u32, u64) -> *mut c_void,
    save: unsafe extern "C" fn(&Call),
}

impl Call {
    pub fn array<T: Element>(&self, name: &str) -> &[T] {
        let array = self.arrays.find(name);
        if array.size == 0 {
            return &[];
        }
        assert_eq!(array.element_type, T::TYPE, "the array '{name}' has another type");
        unsafe { std::slice::from_raw_parts(array.data.cast(), array.size as usize) }
    }

    pub fn parameter(&self, name: &str) -> i64 {
        *self.parameters.find(name)
    }

    pub fn setting(&self, name: &str) -> String {
        unsafe { CStr::from_ptr(*self.settings.find(name)) }.to_string_lossy().into_owned()
    }

    /// Sets one of the answer's arrays.
    pub fn answer<T: Element>(&self, name: &str, values: &[T]) {
        let name = CString::new(name).unwrap();
        unsafe {
            let room = (self.allocate)(self, name.as_ptr(), T::TYPE, values.len() as u64);
            room.cast::<T>().copy_from_nonoverlapping(values.as_ptr(), values.len());
        }
    }

    /// Hands the judge a copy of the answer as it stands.
    pub fn save(&self) {
        unsafe { (self.save)(self) }
    }
}
