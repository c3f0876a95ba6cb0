package journal

const anchorSchema = ``

// anchorPins selects the digests of the images that anchors need, which are never collected.
const anchorPins = `SELECT '' WHERE 0`
