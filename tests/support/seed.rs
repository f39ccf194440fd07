use rand::{SeedableRng, rngs::StdRng};

pub fn setting(name: &str) -> Option<u64> {
    std::env::var(name).ok().map(|value| value.parse().unwrap_or_else(|error| panic!("{name}: {error}")))
}

/// A new seed on each run unless `WALLET_SEED` gives one. A test that fails shows the line that this prints.
pub fn seeded() -> (u64, StdRng) {
    let seed = setting("WALLET_SEED").unwrap_or_else(rand::random);
    println!("WALLET_SEED={seed}");
    (seed, StdRng::seed_from_u64(seed))
}
