driver: aunit
