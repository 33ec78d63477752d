//! What the engine refuses to do.

use crate::network::MAX_WEIGHTS;

/// A network or a training job that cannot exist.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// No inputs, no layers, or a layer without units.
    #[error("a network needs at least one input and one layer, and every layer at least one unit")]
    EmptyNetwork,
    /// A feature of an input that does not exist, or with a number that is not finite.
    #[error("the network's embedding does not suit its inputs")]
    WrongEmbedding,
    /// More than ten million.
    #[error("the network is too large: the limit is {MAX_WEIGHTS} weights")]
    TooManyWeights,
    /// The weight vector does not suit the shape.
    #[error("the network needs {expected} finite weights, but has {found}")]
    WrongWeights {
        /// What the shape needs.
        expected: usize,
        /// How many finite weights there are.
        found: usize,
    },
    /// The samples do not suit the network or the loss.
    #[error("the rows do not suit the network: {0}")]
    WrongSamples(&'static str),
    /// A second-order method would need too large a matrix.
    #[error(
        "lm and bayes would need {needed_mib} MiB for {weights} weights, and the limit is {limit_mib} MiB; \
         use a smaller network, or the method scg, lbfgs or adam"
    )]
    TooMuchMemory {
        /// The network's size.
        weights: usize,
        /// The estimate.
        needed_mib: usize,
        /// The limit.
        limit_mib: usize,
    },
}
