package builtin

import "math"

// pow is [math.Pow], but rounds a whole power only once. Go's rounds each product, so that
// the interest of thirty years is wrong from the fourteenth digit on.
func pow(x, y float64) float64 {
	const largestPower, largestResult = 1 << 30, 1e280 // The low half of a pair must not underflow.
	rough := math.Pow(x, y)
	if size := math.Abs(rough); y != math.Trunc(y) || math.Abs(y) > largestPower || !(size < largestResult && size > 1/largestResult) {
		return rough
	}
	product, square := floatPair{high: 1}, floatPair{high: x}
	for n := int(math.Abs(y)); n > 0; n >>= 1 {
		if n&1 != 0 {
			product = product.times(square)
		}
		square = square.times(square)
	}
	if y >= 0 {
		return product.high
	}
	inverse := 1 / product.high
	return inverse + inverse*(math.FMA(-inverse, product.high, 1)-inverse*product.low)
}

// floatPair is a number with twice a float's digits: the nearest float, and the rest.
type floatPair struct{ high, low float64 }

func (a floatPair) times(b floatPair) floatPair {
	high := float64(a.high * b.high)
	low := math.FMA(a.high, b.high, -high) + (a.high*b.low + a.low*b.high)
	sum := high + low
	return floatPair{sum, low - (sum - high)}
}
