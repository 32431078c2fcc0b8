"""randomForestSRC's trees and varPro's rules, draw for draw."""
