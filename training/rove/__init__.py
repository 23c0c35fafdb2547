"""RoVe: word vectors that typos barely move."""
