"""The engines that always fill the first empty item."""
