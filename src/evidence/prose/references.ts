/** A web address, a DOI or an arXiv id. */
export const ADDRESS = /\b(?:(?:https?|ftp):\/\/|www\.|10\.\d{4,9}\/|arxiv:\s?)[^\s<>"`\]。，]+/gi;

/** A citation by author, whose name it captures. */
export const AUTHOR = /(\p{Lu}[\p{L}'’-]+)(?: et al\b| \((?:19|20)\d\d[a-z]?\)|, (?:19|20)\d\d[a-z]?\))/gu;
