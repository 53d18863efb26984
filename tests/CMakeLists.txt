# Each folder mirrors a part of the product.
