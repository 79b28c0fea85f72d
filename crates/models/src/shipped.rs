//! Trained models that are built in. `weights/README.md` is their card.

const SHIPPED: [(&str, &[u8]); 3] = [
    ("everyday", include_bytes!("../weights/everyday.safetensors")),
    ("pointmap-lite-msr", include_bytes!("../weights/pointmap-lite-msr.safetensors")),
    ("pointmap-lite-utd", include_bytes!("../weights/pointmap-lite-utd.safetensors")),
];

/// The names of the trained models that [`Model::load`](crate::Model::load) takes in place of a file.
pub fn shipped_names() -> [&'static str; 3] {
    SHIPPED.map(|model| model.0)
}

pub fn bytes(name: &str) -> Option<&'static [u8]> {
    SHIPPED.iter().find(|model| model.0 == name).map(|model| model.1)
}
