# An OAI-PMH repository whose side of the protocol is Catmandu's. This only gives it records to search: those in
# records.json in the working folder, which is read again for each request.
# Usage: perl oai-provider.pl <port> <granularity> <template of a record>
use strict;
use warnings;

package Catmandu::Store::Records::Bag {
  use Catmandu::Hits;
  use JSON::PP qw(decode_json);
  use Moo;

  sub id_key { '_id' }

  # Knows just the clauses of CQL that the provider writes.
  sub search {
    my ($self, %asked) = @_;
    open my $file, '<', 'records.json' or die "records.json: $!";
    my @found = @{ decode_json(do { local $/; <$file> }) };
    my $query = $asked{cql_query};
    if (my ($id)    = $query =~ /_id exact "(.*?)"/) { @found = grep { $_->{_id} eq $id } @found }
    if (my ($from)  = $query =~ /stamp >= "(.*?)"/)  { @found = grep { $_->{stamp} ge $from } @found }
    if (my ($until) = $query =~ /stamp <= "(.*?)"/)  { @found = grep { $_->{stamp} le $until } @found }
    @found = grep { $_->{listed} } @found if $query =~ /listed/;

    my ($start, $limit) = ($asked{start} // 0, $asked{limit});
    my @page = grep { defined } @found[ $start .. $start + $limit - 1 ];
    return Catmandu::Hits->new(start => $start, limit => $limit, total => scalar @found, hits => \@page);
  }
}

package Catmandu::Store::Records {
  use Moo;
  with 'Catmandu::Store';
  $INC{'Catmandu/Store/Records.pm'} = $INC{'Catmandu/Store/Records/Bag.pm'} = __FILE__;
}

package main;

use Catmandu;
use Dancer;
use Dancer::Plugin::Catmandu::OAI;

my ($port, $granularity, $template) = @ARGV;
Catmandu->config->{store}{default} = { package => 'Records' };
set server => '127.0.0.1', port => $port, charset => 'UTF-8', startup_info => 0, logger => 'console', log => 'error';

oai_provider '/oai',
  store                => 'default',
  bag                  => 'data',
  limit                => 10,
  datestamp_field      => 'stamp',
  granularity          => $granularity,
  earliestDatestamp    => '2000-01-01T00:00:00Z',
  deletedRecord        => 'persistent',
  deleted              => sub { $_[0]{deleted} },
  sets                 => [ { setSpec => 'web', setName => 'For the web', cql => 'listed' } ],
  set_specs_for        => sub { $_[0]{listed} ? ['web'] : [] },
  repositoryName       => 'Test museum',
  repositoryIdentifier => 'museum.example',
  adminEmail           => 'admin@museum.example',
  delimiter            => ':',
  sampleIdentifier     => 'oai:museum.example:1',
  metadata_formats     => [ {
    metadataPrefix    => 'oai_adlib',
    metadataNamespace => 'urn:adlib',
    schema            => 'urn:adlib',
    template          => \$template,
  } ];

dance;
