"""Crawls a site with Scrapy and prints the status of every page that it reached, as JSON.

Usage: spiders.py sitemaps|links URL
"""
import json
import sys

from scrapy import Spider
from scrapy.crawler import CrawlerProcess
from scrapy.linkextractors import LinkExtractor
from scrapy.spiders import SitemapSpider

kind, site = sys.argv[1:]
reached = {}


class Sitemaps(SitemapSpider):
    name = "sitemaps"
    sitemap_urls = [site + "/robots.txt"]

    def parse(self, response):
        reached[response.url] = response.status


class Links(Spider):
    """Takes the first 100 links of each HTML page, six clicks deep, and goes deep first."""

    name = "links"
    start_urls = [site + "/"]
    custom_settings = {"DEPTH_LIMIT": 6}

    def parse(self, response):
        reached[response.url] = response.status
        if response.headers["Content-Type"].startswith(b"text/html"):
            links = LinkExtractor().extract_links(response)[:100]
            yield from response.follow_all(link for link in links if link.url.startswith(site + "/"))


process = CrawlerProcess(
    {
        "ROBOTSTXT_OBEY": True,
        "HTTPERROR_ALLOW_ALL": True,
        "HTTPPROXY_ENABLED": False,
        "TELNETCONSOLE_ENABLED": False,
        "CONCURRENT_REQUESTS": 4,
        "CLOSESPIDER_TIMEOUT": 240,
        "LOG_LEVEL": "ERROR",
    }
)
process.crawl({"sitemaps": Sitemaps, "links": Links}[kind])
process.start()
json.dump(reached, sys.stdout)
