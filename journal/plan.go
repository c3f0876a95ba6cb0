package journal

const planSchema = ``

// planPins selects the digests of the images that stored plans need, which are never collected.
const planPins = `SELECT '' WHERE 0`
