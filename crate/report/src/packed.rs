//! Serialises a large array of numbers as one run of bytes, so that it crosses between workers at the speed of a copy.
//!
//! Use it as `#[serde(with = "packed")]` on a `Vec<T>`, or `#[serde(with = "packed::matrix")]` on an `Array2<T>`.
//! The bytes are in the machine's own order: this is for messages, never for saved files.

use std::{fmt, marker::PhantomData};

use bytemuck::Pod;
use serde::{Deserializer, Serializer, de};

/// Writes the numbers as bytes.
pub fn serialize<T: Pod, S: Serializer>(values: &[T], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_bytes(bytemuck::cast_slice(values))
}

/// Reads what [`serialize`] wrote.
pub fn deserialize<'de, T: Pod, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<T>, D::Error> {
    struct Bytes<T>(PhantomData<T>);

    impl<T: Pod> de::Visitor<'_> for Bytes<T> {
        type Value = Vec<T>;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("packed numbers")
        }

        fn visit_bytes<E>(self, bytes: &[u8]) -> Result<Vec<T>, E> {
            Ok(bytemuck::pod_collect_to_vec(bytes))
        }
    }

    deserializer.deserialize_bytes(Bytes(PhantomData))
}

/// The same for a matrix, which arrives in row-major order.
pub mod matrix {
    use bytemuck::Pod;
    use ndarray::Array2;
    use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error as _};

    #[derive(Serialize)]
    #[serde(bound = "T: Pod")]
    struct Sent<'a, T>((usize, usize), #[serde(with = "super")] &'a [T]);

    #[derive(Deserialize)]
    #[serde(bound = "T: Pod")]
    struct Received<T>((usize, usize), #[serde(with = "super")] Vec<T>);

    /// Writes the shape, then the numbers as bytes.
    pub fn serialize<T: Pod, S: Serializer>(matrix: &Array2<T>, serializer: S) -> Result<S::Ok, S::Error> {
        let rows = matrix.as_standard_layout();
        Sent(matrix.dim(), rows.as_slice().expect("standard layout is contiguous")).serialize(serializer)
    }

    /// Reads what [`serialize`] wrote.
    pub fn deserialize<'de, T: Pod, D: Deserializer<'de>>(deserializer: D) -> Result<Array2<T>, D::Error> {
        let Received(shape, values) = Received::deserialize(deserializer)?;
        Array2::from_shape_vec(shape, values).map_err(D::Error::custom)
    }
}

#[cfg(test)]
mod tests {
    use ndarray::{Array2, array};
    use serde::{Deserialize, Serialize};

    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    struct Message(u8, #[serde(with = "super")] Vec<u32>, #[serde(with = "super::matrix")] Array2<f64>);

    #[test]
    fn unaligned_and_transposed_arrays_round_trip() {
        let message = Message(7, vec![1, u32::MAX], array![[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]].reversed_axes());
        assert_eq!(postcard::from_bytes::<Message>(&postcard::to_stdvec(&message).unwrap()).unwrap(), message);
    }
}
